"""The component in which a case is read: plain JavaScript and CSS, with no build step.

mounting.py  sends it a view, and does what its events ask
films.py     decodes radiographs for it, ahead of time
js/          its parts, which are joined into one module; main.js says which page a view gets
case.css     its style
"""

from hilum.labeling_ui.widgets.case_component.films import Film, films_of
from hilum.labeling_ui.widgets.case_component.mounting import Event, View, draw_component

__all__ = ["Event", "Film", "View", "draw_component", "films_of"]
