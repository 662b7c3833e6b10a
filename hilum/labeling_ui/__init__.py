"""The review app: Streamlit pages, which only draw."""

from hilum.labeling_ui.server import serve

__all__ = ["serve"]
