"""Go on without an absent reader, or give their cases to another. Tasks and studies both offer it."""

from collections.abc import Callable, Sequence

import streamlit as st

from hilum.labeling_ui.widgets.confirm_dialog import confirm
from hilum.workspace.accounts import Role


def draw_reader_change(
    readers: Sequence[str],
    others: Sequence[str],
    *,
    release: Callable[[str], object],
    replace: Callable[[str, str], object],
    effect_of_release: str,
    role_to_release: Callable[[str], Role] = lambda _: Role.RADIOLOGIST,
) -> None:
    """`others` may take over. `effect_of_release` says what becomes of the absent reader's cases."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        reader = st.selectbox("Absent reader", readers, index=None) or ""
        successors = [name for name in others if name != reader]
        successor = st.selectbox("Who takes over", successors, index=None, placeholder="Nobody") or ""

        def do_replace() -> str:
            replace(reader, successor)
            return f"{successor} has taken over from {reader}."

        def do_release() -> str:
            release(reader)
            return f"{reader} is released."

        if successor:
            effect = f"{successor} gets the cases that {reader} has not done. Those that {reader} has done still count."
            asking = (f"Replace {reader}?", effect, Role.RADIOLOGIST, do_replace)
        else:
            asking = (f"Release {reader}?", effect_of_release, role_to_release(reader), do_release)
        if st.button("Replace" if successor else "Release", disabled=not reader):
            confirm(*asking)
