"""What the component is sent of a task's case, and which case that is. The address holds its number."""

from typing import Any

import streamlit as st

from hilum.errors import InputError
from hilum.labeling_ui.widgets.case_component import Event, Film, View, films_of
from hilum.labeling_ui.widgets.report_text import ShownText, relations_of, why_not_read
from hilum.review import Case, Cells, Mode, ReviewSession
from hilum.review.queues import Queue


def report_in_view(queue: Queue) -> str | None:
    """The case that the address names, or else the first to do. It stays in view whatever colleagues do meanwhile."""
    number = st.query_params.get("case", "")
    report = queue.report_at(int(number)) if number.isdecimal() else None
    if report is None and queue.to_do:
        report = queue.to_do[0]
    go_to(queue, report)
    return report


def go_to(queue: Queue, report: str | None) -> None:
    """With None, the next view takes the first case to do."""
    if report is None:
        st.query_params.pop("case", None)
    elif st.query_params.get("case") != str(queue.number_of(report)):
        st.query_params["case"] = str(queue.number_of(report))


def report_of(event: Event, queue: Queue, field: str = "case") -> str:
    report = queue.report_at(event[field])
    if report is None:
        raise InputError("Nothing was saved: that case is no longer one of yours.")
    return report


def task_view(session: ReviewSession, queue: Queue, report: str | None, **data: object) -> View:
    """What a reader's page and an adjudicator's have in common, with each one's own `data`."""
    previous = queue.before(report)
    following = queue.after(report) if report else None
    common = {
        "page": "case",
        "task": session.task.name,
        "states": list(queue.states.values()),
        "previous": queue.number_of(previous) if previous else None,
    }
    return View(common | data, films_in(session, report), films_in(session, following)[:1])


def films_in(session: ReviewSession, report: str | None) -> list[Film]:
    return films_of(session.images(report)) if report else []


def case_data(case: Case, number: int, *, is_correctable: bool) -> dict[str, Any]:
    """An image's reader is not told its report's id."""
    if case.text is None:
        return {"number": number, "title": f"Case {number}"}
    shown = ShownText.of(case.text)
    report = {
        "html": shown.as_html(case.prefill, with_places=is_correctable),
        "isMarked": case.prefill is not None,
        "isCorrectable": is_correctable and case.prefill is not None,
        "relations": relations_of(case.prefill) if case.prefill else [],
        "warning": why_not_read(case.prefill.status) if case.prefill else None,
        "stored": case.text if shown.text != case.text else None,
    }
    return {"number": number, "title": f"Case {number} · Report {case.report}", "report": report}


def form_data(session: ReviewSession, case: Case, cells: Cells) -> dict[str, Any]:
    form = session.form
    labels = []
    for column, label in form.labels.items():
        described: dict[str, Any] = {"column": column, "name": label.name, "definition": label.definition}
        described["isAbnormal"] = column in form.abnormal
        if case.prefill:
            described["machine"] = case.prefill.cells[column]
            described["evidence"] = [] if label.is_normal else [*dict.fromkeys(case.prefill.evidence.get(column, []))]
        labels.append(described)
    overall = [("Overall", [form.normal.column])] if form.normal else []
    return {
        "labels": labels,
        "cells": cells,
        "normal": form.normal.column if form.normal else None,
        "regions": [*overall, *form.regions.items()],
        "isImage": session.task.mode is Mode.IMAGE,
    }


def check_film_was_shown(session: ReviewSession, report: str) -> None:
    """Raises the reason, if an image task's case has no first film that a page could have drawn."""
    if session.task.mode is Mode.IMAGE:
        films = films_in(session, report)
        if not films:
            raise InputError("This case has no image any more, so nothing was saved. Skip it.")
        films[0].decoding().result()
