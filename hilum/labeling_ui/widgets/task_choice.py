"""The choice of a task, on the pages that show colleagues' answers."""

import streamlit as st

from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.labeling_ui.widgets.title_with_choice import draw_title_with_choice
from hilum.review import ReviewSession


def choose_unblinded_task(context: PageContext, title: str) -> ReviewSession | None:
    """Draw the title, and open the chosen task. If there is none, or the reviewer is still blind in it, say so."""
    review = context.workspace.review
    newest_first = [task.name for task in reversed(review.log.tasks())]
    name = draw_title_with_choice(title, "task", newest_first)
    if not name:
        st.info("There is no review task yet.")
        return None
    session = review.open(name)
    if session.task.is_blind(context.reviewer, session.digests):
        st.info(escape_markdown(f"You see your colleagues' answers once you have finished the task {name}."))
        st.page_link(context.pages["read_cases"], label="Go on reading")
        return None
    return session
