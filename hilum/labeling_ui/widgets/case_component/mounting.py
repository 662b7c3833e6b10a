"""The server's end of the component. js/channel.js is the other.

The page sends one event at a time, and repeats it until a reply names its id. Every message to the page is a line of
JSON, with the view and that reply, followed by a film's pixels if the event asked for them.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from hilum.errors import HilumError
from hilum.labeling_ui.access import authorise
from hilum.labeling_ui.widgets.case_component.films import Film
from hilum.labeling_ui.widgets.flags import without_flags
from hilum.labeling_ui.widgets.notices import draw_error, draw_notice, run_with_notice
from hilum.workspace.accounts import Role

Event = dict[str, Any]  # its id, its action, and whatever that action needs

_FOLDER = Path(__file__).parent
_DECODING_SECONDS = 0.1  # for which a request for a film may hold up the reader's other events
_COMPONENT = st.components.v2.component(
    "hilum_case",
    css=(_FOLDER / "case.css").read_text(encoding="utf-8"),
    js="\n".join(path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("js/*.js"))),
    isolate_styles=False,  # browsers differ on how to read a selection inside a shadow root
)


class View(NamedTuple):
    data: dict[str, Any]  # its "page" names the class that draws it
    films: Sequence[Film] = ()
    next_films: Sequence[Film] = ()  # which the browser fetches while this case is read


@dataclass(slots=True)
class _Channel:
    reply: dict[str, Any] = field(default_factory=dict)  # to the latest event
    wanted_film: str | None = None


@st.fragment  # noqa: TID251
def draw_component(
    key: str, role: Role, view_of: Callable[[str], View], act: Callable[[str, Event], None] | None = None
) -> None:
    """An event draws this again, and not the whole page, so it checks the sign-in itself.

    Args:
        key: The component's, among the page's elements.
        role: The least that may see the view, and act.
        view_of: What to show the reviewer of this name.
        act: Does an event for that reviewer. The message of an error that it raises appears in the component.
    """
    channel: _Channel = st.session_state.setdefault(f"channel of {key}", _Channel())

    def do(event: Event) -> None:
        try:
            if event["action"] == "film":
                channel.wanted_film = event["film"]
            elif act:
                act(authorise(role), event)
        except HilumError as error:
            channel.reply["error"] = without_flags(str(error))
        except Exception:
            channel.reply["error"] = "Nothing was saved, because of a fault in hilum. Reload the page."
            raise

    def take_event() -> None:
        event = st.session_state.get(key, {}).get("event")
        if event and event["id"] != channel.reply.get("id"):
            channel.reply = {"id": event["id"]}
            run_with_notice(role, lambda: do(event))

    try:
        view = view_of(authorise(role))
    except HilumError as error:
        draw_error(error)
    else:
        _COMPONENT(key=key, data=_message(view, channel), on_event_change=take_event)
    draw_notice()


def _message(view: View, channel: _Channel) -> bytes:
    """Only a film of this view is ever sent."""
    reply = dict(channel.reply)
    pixels = b""
    for film in (*view.films, *view.next_films):
        decoding = film.decoding()
        if film.id != channel.wanted_film:
            continue
        try:
            reply["film"], pixels = decoding.result(_DECODING_SECONDS)
        except TimeoutError:
            pass  # the page asks again
        except HilumError as error:
            reply["error"] = str(error)
    channel.wanted_film = None
    films = [{"id": film.id, "name": film.name} for film in view.films]
    data = view.data | {"films": films, "nextFilms": [film.id for film in view.next_films]}
    return json.dumps({"view": data, "reply": reply}).encode() + b"\n" + pixels
