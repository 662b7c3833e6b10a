"""The review app: Streamlit pages, which only draw.

server.py        starts Streamlit, which runs app.py for every click
app.py           signs the reviewer in, through signing_in.py, and draws the page that the address names
page_context.py  what every page is given
screens/         a module for each page
widgets/         the parts that pages are made of
"""

from hilum.labeling_ui.server import serve

__all__ = ["serve"]
