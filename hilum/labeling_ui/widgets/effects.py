"""What a decision would do: the phrases that it covers, and the labels that would change."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from hilum.curation import Motion, Undo
from hilum.curation.conflicts import resting_on
from hilum.curation.coverage import Coverage
from hilum.curation.preview import Preview
from hilum.curation.report_search import Search
from hilum.errors import counted, some
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.example_sentences import draw_sentence
from hilum.labeling_ui.widgets.links import address_of
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology.changes import Action, Change
from hilum.review.cell_corrections import VALUE_WORDS

_MOST_EXAMPLES = 4
_MOST_PHRASES = 12


def draw_effect(context: PageContext, motion: Motion) -> None:
    if isinstance(motion, Change) and motion.phrases and motion.action is not Action.REJECT:
        draw_coverage(context.curation.coverage(motion))
    if isinstance(motion, Undo):
        for resting in resting_on(motion.proposal, context.curation.proposals()):
            st.warning(escape_markdown(f"This goes with it: {resting.change.describe(context.ontology)}."))
    with st.spinner("Working out the effect on the labels…"):
        preview = context.curation.preview(motion, context.label_set_name, context.reviewer)
    if preview.lost_labels:
        st.warning(escape_markdown(f"The set curated would lose the label {some(preview.lost_labels)}."))
    if preview.reports:
        _draw_changed_cells(context, preview)
    elif not preview.lost_labels:
        st.info(escape_markdown(f"No report would change label in the set {context.label_set_name}."))


def draw_coverage(coverage: Coverage) -> None:
    covered = (
        f"It covers {_with_counts(coverage.covered)}." if coverage.covered else "No report here has such a phrase."
    )
    left_alone = f" It leaves alone {_with_counts(coverage.left_alone)}." if coverage.left_alone else ""
    partial = " Only some of the reports were counted." if coverage.is_partial else ""
    st.caption(escape_markdown(covered + left_alone + partial))


def cell_word(cell: float | None, *, is_numeric: bool = False) -> str:
    if cell is None or pd.isna(cell):
        return VALUE_WORDS[None]
    return f"{cell:g}" if is_numeric else VALUE_WORDS[int(cell)]


def _with_counts(mentions: Mapping[str, int]) -> str:
    return some((f"“{phrase}” ({count:,})" for phrase, count in mentions.items()), _MOST_PHRASES)


def _describe_gain(label_name: str, gain: int) -> str:
    reports = counted(abs(gain), "more report" if gain > 0 else "fewer report")
    return f"{label_name} would be present in {reports}."


def _draw_changed_cells(context: PageContext, preview: Preview) -> None:
    about = "About " if preview.is_estimate else ""
    st.warning(f"{about}{counted(preview.reports, 'report')} would change label.")
    names = context.label_names()
    gains = [_describe_gain(names.get(label, label), gain) for label, gain in preview.net_gains().items()]
    if gains and not preview.is_estimate:
        st.caption(escape_markdown(" ".join(gains)))
    examples = preview.examples(_MOST_EXAMPLES, context.curation.hidden_from(context.reviewer))
    for example in examples.to_dict("records"):
        label, report = example["label"], example["report_id"]
        before, after = (
            cell_word(example[when], is_numeric=label in preview.numeric_labels) for when in ("before", "after")
        )
        draw_sentence(
            example["sentence"],
            highlight=example["text"],
            note=f"{names.get(label, label)}: {before} → {after} · report {report}",
            address=address_of(context, Search(label=label), report=report),
        )
