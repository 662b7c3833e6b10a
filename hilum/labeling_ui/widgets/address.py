"""Choices that the page's address holds, so that a reload or a link comes back to the same view."""

from collections.abc import Mapping

import streamlit as st

from hilum.workspace import CURATED, Storage

LABEL_SET = "set"  # its parameter, which every page has


def choose_label_set(storage: Storage) -> str:
    curated_first = sorted(storage.label_set_names(), key=lambda name: name != CURATED)
    return st.sidebar.selectbox("Label set", curated_first, key=LABEL_SET, bind="query-params")


def choose_in_address(label: str, parameter: str, names: Mapping[str, str]) -> str:
    """One of the ids of `names`, by default the first. Streamlit's own binding would put the name in the address."""
    key = f"choice of {parameter}"
    wanted = st.query_params.get(parameter, "")
    st.session_state[key] = wanted if wanted in names else next(iter(names))

    def put_in_address() -> None:
        st.query_params[parameter] = st.session_state[key]

    return st.selectbox(label, list(names), format_func=names.__getitem__, key=key, on_change=put_in_address)


def choose_tab(*titles: str) -> str:
    """The page draws only this one, and below the tabs, so that no button is ever hidden while its key still acts."""
    tabs = st.tabs(titles, key="tab", bind="query-params")
    return next(title for title, tab in zip(titles, tabs, strict=True) if tab.open)
