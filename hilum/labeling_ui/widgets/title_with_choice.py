"""Which task or study is in view. The address holds it, so that a reload comes back to it."""

from collections.abc import Sequence

import streamlit as st


def draw_title_with_choice(title: str, kind: str, names: Sequence[str], *, resume: bool = True) -> str | None:
    """Draw a page's title with a list beside it, and return the chosen name, or None if there are no names.

    Args:
        title: The page's.
        kind: What is chosen, as in "task". It is also the name of the parameter in the address.
        names: The choices. The first is the default.
        resume: If the address names none, choose the one that was last in view on any page.
    """
    row = st.container(horizontal=True, wrap=False, vertical_alignment="center", key="title")
    row.title(title, anchor=False)
    if not names:
        return None
    wanted = st.query_params.get(kind)
    if not wanted and resume:
        wanted = st.session_state.get(f"last {kind}")
    key = f"choice of {kind}"
    st.session_state[key] = wanted if wanted in names else names[0]

    def put_in_address() -> None:
        st.query_params[kind] = st.session_state[key]
        st.query_params.pop("case", None)  # which was one of the other's

    name = row.selectbox(
        kind.capitalize(), sorted(names), key=key, on_change=put_in_address, label_visibility="collapsed", width=240
    )
    if st.query_params.get(kind) != name:
        put_in_address()
    st.session_state[f"last {kind}"] = name
    return name
