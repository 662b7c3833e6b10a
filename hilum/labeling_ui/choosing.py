"""Which task or study is in view. The address holds it, so that a reload comes back to it."""

from collections.abc import Sequence

import streamlit as st


def choose(title: str, kind: str, names: Sequence[str], *, as_before: bool = True) -> str | None:
    """Draw a page's title, with the choice beside it. The default is the one in view before, or the first."""
    heading, beside = st.columns([3, 1], vertical_alignment="center")
    heading.header(title, anchor=False)
    if not names:
        return None
    asked = st.query_params.get(kind) or (as_before and st.session_state.get(f"last {kind}"))
    key = f"choice of {kind}"
    st.session_state[key] = asked if asked in names else names[0]

    def remember() -> None:
        st.query_params[kind] = st.session_state[key]

    name = beside.selectbox(kind.capitalize(), sorted(names), key=key, on_change=remember, label_visibility="collapsed")
    st.query_params[kind] = st.session_state[f"last {kind}"] = name
    return name
