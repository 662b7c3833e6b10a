"""One report: its marks, its cells, how hilum came to them, its images, and the patient's other films."""

import streamlit as st

from hilum.curation.report_search import ReportIndex, Search
from hilum.explaining import ExplainedFinding, Explanation
from hilum.explaining.report import explain_report
from hilum.explaining.sources import stored_trace
from hilum.explaining.trace import Trace
from hilum.extraction import Certainty, Extraction
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.example_sentences import draw_sentence
from hilum.labeling_ui.widgets.image_viewer import draw_images
from hilum.labeling_ui.widgets.links import address_of, draw_linked_table
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.labeling_ui.widgets.report_cells import draw_cells
from hilum.labeling_ui.widgets.report_text import ShownText
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.reports.parsing import Role, Sentence, Status
from hilum.review import Mode
from hilum.review.remarks import decisions_on
from hilum.review.session import Prefill
from hilum.workspace.images import images_of

_FILMS_ON_EACH_SIDE = 10


def draw_report(proposer: Proposer, index: ReportIndex, report_id: str, search: Search) -> None:
    context = proposer.context
    trace = stored_trace(context.storage, report_id)
    explanation = explain_report(trace, index.labeling, context.storage.label_set(context.label_set_name))
    text_column, cells_column = st.container(key="report").columns([5, 4], gap="medium")
    with cells_column:
        draw_cells(proposer, explanation, first=search.label)
    with text_column:
        if explanation.status is not Status.READ:
            is_unused = report_id in index.labeling.flagged
            use = "It is left out of training." if is_unused else "It has been read in a task."
            st.warning(escape_markdown(f"hilum gave this report no labels. {explanation.cause}. {use}"))
        st.html(ShownText.of(explanation.text).as_html(_marks_of(trace)))
        _draw_decisions(context, report_id)
        with st.expander("How hilum read it"):
            _draw_explanation(context, explanation)
        images = images_of(context.storage.images(), report_id)
        if images:
            draw_images(images, f"of {report_id}")
        _draw_films_of_patient(context, index, report_id, search)


def _draw_decisions(context: PageContext, report_id: str) -> None:
    review = context.workspace.review
    for task in review.log.tasks():
        if task.mode is Mode.REPORT and report_id in task.decisions:
            for sentence in decisions_on(review.open(task.name), report_id):
                st.caption(escape_markdown(f"In the task {task.name}, {sentence}"))


def _marks_of(trace: Trace) -> Prefill:
    sentences = trace.parsed.sentences
    of_film = [each for each in sentences if each.role is Role.FILM and each.text in trace.extractions]
    set_aside = [each for each in sentences if each.role is not Role.FILM]
    marked = [(sentence, _counted_entities(trace, sentence)) for sentence in of_film]
    return Prefill(marked, set_aside, trace.composed.status, cells={}, evidence={})


def _counted_entities(trace: Trace, sentence: Sentence) -> Extraction:
    """Without a feature that seems present but gave no finding, such as one that reviewers have excluded."""
    extraction = trace.extractions[sentence.text]
    mentions = [finding.mention for own, finding in trace.composed.findings if own.start == sentence.start]
    entities = [
        entity
        for entity in extraction.entities
        if entity.certainty is not Certainty.PRESENT
        or any(mention.start < entity.end and entity.start < mention.end for mention in mentions)
    ]
    return Extraction(sentence.text, tuple(entities), ())


def _draw_explanation(context: PageContext, explanation: Explanation) -> None:
    names = context.label_names()
    rows = [_finding_row(finding, names) for finding in explanation.findings]
    if rows:
        draw_linked_table(["Words", "Finding", "Why", "Labels"], rows)
    if explanation.unlabeled:
        unlabeled = [(phrase.text, phrase.description) for phrase in explanation.unlabeled]
        draw_linked_table(["Led to no label", "Why"], unlabeled)
    if not rows and not explanation.unlabeled:
        st.caption("It found nothing.")


def _finding_row(finding: ExplainedFinding, label_names: dict[str, str]) -> tuple[str, str, str, str]:
    details = finding.details._asdict()
    cue = details.pop("cue")
    known = [f"{name} {value}".replace("_", " ") for name, value in details.items() if value is not None]
    what = f"{', '.join(finding.link.disorders.values())}: {', '.join([finding.certainty, *known])}"
    reasons = [finding.link.description, cue and f"{finding.certainty} by “{cue}”", finding.certainty_note]
    labels = ", ".join(label_names[label] for label in finding.labels)
    return finding.text, what, "; ".join(filter(None, reasons)), labels


def _draw_films_of_patient(context: PageContext, index: ReportIndex, report_id: str, search: Search) -> None:
    films = index.films_of_patient(report_id)
    if len(films) == 1:
        return
    st.subheader("This patient's films", anchor=False)
    place = films.index(report_id)
    near = films[max(0, place - _FILMS_ON_EACH_SIDE) : place + _FILMS_ON_EACH_SIDE + 1]
    of_label = Search(label=search.label)
    for film in index.excerpts(near, of_label):
        note = f"{film.date or 'undated'} · report {film.report}"
        if film.report == report_id:
            draw_sentence("This report", note=note)
        else:
            draw_sentence(film.sentence, note=note, address=address_of(context, of_label, report=film.report))
