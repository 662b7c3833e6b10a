"""Which task or study is in view. The address holds it, so that a reload comes back to it."""

from collections.abc import Sequence

import streamlit as st


def choose(kind: str, names: Sequence[str]) -> str:
    """The first of `names` is the default."""
    asked = st.query_params.get(kind) or st.session_state.get(f"last {kind}")
    key = f"choice of {kind}"
    st.session_state[key] = asked if asked in names else names[0]

    def remember() -> None:
        st.query_params[kind] = st.session_state[key]

    name = st.sidebar.selectbox(kind.capitalize(), sorted(names), key=key, on_change=remember)
    st.query_params[kind] = st.session_state[f"last {kind}"] = name
    return name
