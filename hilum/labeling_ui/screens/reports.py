"""Find any report, and open it to correct its cells. The address holds the search, so each view has a link."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import get_args

import streamlit as st

from hilum.curation.report_search import NOT_MENTIONED, NOT_READ, REVIEWED, VALUES, Excerpt, ReportIndex, Search
from hilum.errors import counted, some
from hilum.labeling_ui.page_context import PageContext
from hilum.labeling_ui.widgets.blinding import draw_hidden_note
from hilum.labeling_ui.widgets.effects import cell_word
from hilum.labeling_ui.widgets.example_sentences import draw_sentence
from hilum.labeling_ui.widgets.links import Link, address_of, link_to
from hilum.labeling_ui.widgets.proposing import Proposer
from hilum.labeling_ui.widgets.report_view import draw_report
from hilum.labeling_ui.widgets.text import escape_markdown
from hilum.ontology.details import Grade, Side
from hilum.reports.parsing import Status
from hilum.reports.parsing.statuses import CAUSES
from hilum.review.case_groups import STATES

_REPORTS_A_PAGE = 20
_PAGING_PIXELS = 380
_BOXES = {"words": "Words", "id": "Report or patient id"}
_STATUSES = {str(Status.READ): "Read", NOT_READ: "Not read", **{str(status): cause for status, cause in CAUSES.items()}}

Choices = Mapping[str, Mapping[str, str]]  # for each field of a search that is a list: its choices' names


def draw(context: PageContext) -> None:
    st.title("Reports", anchor=False)
    proposer = Proposer(context)
    if not context.storage.folder.state().batches:
        st.info("There are no reports here yet.")
        return
    with st.spinner("Labelling…"):
        index = context.reports()
    choices = _choices(context)
    search = _search_in_address(choices)
    report_id = st.query_params.get("report")
    if report_id in context.curation.hidden_from(context.reviewer):
        st.info("You still have to read this case in a task, so it is not shown here until you have finished that.")
    elif report_id and index.has(report_id):
        _draw_heading(context, index, report_id, search, index.find(search))
        draw_report(proposer, index, report_id, search)
    else:
        if report_id:
            st.warning("That report is no longer here.")
        _draw_filters(context, search, choices)
        draw_hidden_note(context)
        _draw_results(context, index, search, index.find(search))


def _choices(context: PageContext) -> Choices:
    def capitalised(words: list[str]) -> dict[str, str]:
        return {word: word.capitalize() for word in words}

    return {
        "label": context.label_names(),
        "value": capitalised([*VALUES, NOT_MENTIONED, REVIEWED]),
        "side": capitalised([*get_args(Side)]),
        "grade": capitalised([*get_args(Grade)]),
        "status": _STATUSES,
    }


def _search_in_address(choices: Choices) -> Search:
    """A choice that is not on offer, such as a label of another set, is passed over."""
    given = st.query_params
    typed = {field: given.get(field, "").strip() for field in (*_BOXES, "cluster", "task", "state", "present")}
    chosen = {field: given[field] for field, names in choices.items() if given.get(field) in names}
    if "label" not in chosen:
        chosen.pop("value", None)
    return Search(**typed, **chosen, phrases=tuple(given.get_all("phrases")), readers=tuple(given.get_all("readers")))


def _draw_filters(context: PageContext, search: Search, choices: Choices) -> None:
    def put_in_address() -> None:
        fields = asdict(search) | {field: st.session_state[f"search {field}"] for field in (*_BOXES, *choices)}
        st.query_params.from_dict({field: value for field, value in fields.items() if value})

    for column, (field, title) in zip(st.columns([2, 1]), _BOXES.items(), strict=True):
        st.session_state[f"search {field}"] = getattr(search, field)
        example = 'Such as: nodul "right upper"' if field == "words" else None
        column.text_input(title, key=f"search {field}", on_change=put_in_address, placeholder=example)
    row = st.container(horizontal=True)
    for field, names in choices.items():
        st.session_state[f"search {field}"] = getattr(search, field) or None
        row.selectbox(
            field.capitalize(),
            list(names),
            index=None,
            format_func=names.__getitem__,
            placeholder="Any",
            key=f"search {field}",
            on_change=put_in_address,
            disabled=field == "value" and not search.label,
        )
    if search.cluster or search.task:
        only = _describe_cluster(context, search) if search.cluster else _describe_cases(context, search)
        in_controls = Search(**{field: getattr(search, field) for field in (*_BOXES, *choices)})
        st.markdown(f"{escape_markdown(only)} {link_to(context, 'Search all reports', in_controls).markdown()}")


def _describe_cluster(context: PageContext, search: Search) -> str:
    name = context.concept_names().get(search.cluster, search.cluster)
    phrases = some(f"“{phrase}”" for phrase in search.phrases)
    return f"Only those with {phrases} in the cluster {name}." if phrases else f"Only those in which {name} is present."


def _describe_cases(context: PageContext, search: Search) -> str:
    parts = [f"Only the cases of the task {search.task}"]
    if search.state in STATES:
        parts.append("read by all its readers" if search.state == "read" else f"{search.state} in it")
    if search.readers:
        parts.append(f"read by {' and '.join(search.readers)}")
    if search.present:
        parts.append(f"with {context.label_names().get(search.present, search.present)} present or uncertain")
    return f"{', '.join(parts)}."


def _draw_results(context: PageContext, index: ReportIndex, search: Search, found: list[str]) -> None:
    def put_in_address() -> None:
        st.query_params["page"] = str(st.session_state["page of reports"])

    pages = math.ceil(len(found) / _REPORTS_A_PAGE) or 1
    wanted = st.query_params.get("page", "")[:9]
    page = min(max(int(wanted), 1), pages) if wanted.isdecimal() else 1
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.markdown(f"**{counted(len(found), 'report')}** of {counted(index.count_patients(found), 'known patient')}")
        if pages > 1:
            st.session_state["page of reports"] = page
            st.pagination(pages, key="page of reports", on_change=put_in_address, width=_PAGING_PIXELS)
    is_numeric = search.label in index.labeling.numeric_columns
    for excerpt in index.excerpts(found[(page - 1) * _REPORTS_A_PAGE : page * _REPORTS_A_PAGE], search):
        value = cell_word(excerpt.cell, is_numeric=is_numeric) if search.label else ""
        draw_sentence(
            excerpt.sentence,
            highlight=excerpt.highlight,
            certainty=value if value in VALUES else "present",
            note=" · ".join(filter(None, [value, f"report {excerpt.report}", *_details_of(excerpt)])),
            address=address_of(context, search, report=excerpt.report),
        )


def _draw_heading(context: PageContext, index: ReportIndex, report_id: str, search: Search, found: list[str]) -> None:
    """With the way back to the search, and on to its next report."""
    (excerpt,) = index.excerpts([report_id], Search())
    before, after = index.neighbours(report_id, found)
    page = (found.index(before) + 1) // _REPORTS_A_PAGE + 1 if before else 1
    links = [Link(f"Back to the {counted(len(found), 'report')}", f"{address_of(context, search)}&page={page}")]
    neighbours = {"Previous": before, "Next": after}
    links += [link_to(context, text, search, report=other) for text, other in neighbours.items() if other]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(escape_markdown(f"Report {report_id}"), anchor=False, width="content")
        details = [escape_markdown(excerpt.date)] if excerpt.date else []
        if excerpt.patient:
            details.insert(0, link_to(context, f"patient {excerpt.patient}", Search(id=excerpt.patient)).markdown())
        st.markdown(" · ".join(details), width="stretch")
        st.markdown(" · ".join(link.markdown() for link in links), width="content")


def _details_of(excerpt: Excerpt) -> list[str]:
    patient = f"patient {excerpt.patient}" if excerpt.patient not in ("", excerpt.report) else ""
    return [patient, excerpt.date, "" if excerpt.status == Status.READ else f"not read: {_STATUSES[excerpt.status]}"]
