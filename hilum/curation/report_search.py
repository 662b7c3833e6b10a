"""Find reports by their words, their ids and their cells."""

import re
from bisect import bisect
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from hilum.curation.rollup import subjects_below
from hilum.curation.vocabulary import Vocabulary
from hilum.errors import InputError
from hilum.labeling import Labeling
from hilum.reports.parsing import Status
from hilum.reports.parsing.plain_text import plain_text
from hilum.review import ReviewTasks
from hilum.review.case_groups import cases_in

VALUES = {"present": 1, "uncertain": -1, "absent": 0}
NOT_MENTIONED = "not mentioned"
REVIEWED = "reviewed"  # in place of a value: whatever reviewers settled
NOT_READ = "not_read"  # in place of a status: any but `read`
MOST_WORDS = 20

_WORDS_OR_QUOTED = re.compile(r'["“]([^"”]+)["”]|([^\s"“”]+)')
_OPENING_CHARACTERS = 220  # of a report, where no sentence stands for it

Rows = NDArray[np.bool_]


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """A report must fit all that is given. The fields are the parameters of the Reports page's address."""

    words: str = ""  # each the start of a word; several in quotation marks stand together
    id: str = ""  # of a report or a patient
    label: str = ""  # a column
    value: str = ""  # of that label; without it, any but not mentioned
    side: str = ""  # of a finding behind that label, or behind any
    grade: str = ""  # of the same finding
    status: str = ""
    cluster: str = ""  # which is present, itself or by one below it
    phrases: tuple[str, ...] = ()  # of that cluster; then any mention of one of these counts
    task: str = ""  # one of its cases; the next three are as in `cases_in`
    state: str = ""
    readers: tuple[str, ...] = ()
    present: str = ""


class Excerpt(NamedTuple):
    """What stands for a report in a list."""

    report: str
    patient: str
    date: str
    status: str
    sentence: str
    highlight: str
    cell: float | None  # of the label that was searched for


class ReportIndex:
    def __init__(
        self, labeling: Labeling, vocabulary: Vocabulary, review: ReviewTasks, labels_of_clusters: Mapping[str, str]
    ) -> None:
        self._labels_of_clusters = labels_of_clusters
        self._review = review
        self.labeling = labeling
        self._vocabulary = vocabulary
        self._reports = labeling.tables["Report"]
        self._ids = pd.Index(labeling.labels["report_id"])

    def find(self, search: Search, hidden: Collection[str] = ()) -> list[str]:
        """The ids, in their natural order."""
        fits = ~self._ids.isin(hidden)
        if search.cluster:
            fits &= self._ids.isin(self._reports_in_cluster(search.cluster, search.phrases))
        if search.task:
            session = self._review.open(search.task)
            fits &= self._ids.isin(cases_in(session, search.state, search.readers, search.present))
        if search.id:
            wanted = search.id.lower()
            fits &= (self._ids.str.lower() == wanted) | (self.labeling.patients.str.lower() == wanted).to_numpy()
        if search.status:
            fits &= self._statuses != Status.READ if search.status == NOT_READ else self._statuses == search.status
        if search.label:
            fits &= self._with_cell(search.label, search.value)
        if search.side or search.grade:
            fits &= np.isin(np.arange(len(fits)), self._hits(search)["report"])
        for pattern in _patterns(search.words):
            rows = np.flatnonzero(fits)
            texts = self._reports["text"].take(rows)
            fits[rows] = pc.match_substring_regex(texts, pattern, ignore_case=True).to_numpy()
        return list(self._ids[self._order[fits[self._order]]])

    def excerpts(self, report_ids: list[str], search: Search) -> list[Excerpt]:
        """The words that were searched for in their line, else the sentence behind the cell, else the opening."""
        rows = self._ids.get_indexer(pd.Index(report_ids))
        findings = self._first_findings(report_ids, search)
        excerpts = []
        for row, report in zip(rows, self._reports.take(rows).to_pylist(), strict=True):
            sentence, highlight = _around_words(report["text"], search.words)
            if not highlight and report["id"] in findings:
                sentence, highlight = findings[report["id"]]
            cell = self.labeling.labels[search.label].iloc[row] if search.label else None
            details = (self.labeling.patients.iloc[row], str(report.get("date") or ""), self._statuses[row])
            excerpts.append(Excerpt(report["id"], *details, sentence, highlight, None if pd.isna(cell) else cell))
        return excerpts

    def examples(self, search: Search, most: int) -> list[Excerpt]:
        """Of the reports that a search for a label finds, some with different sentences."""
        found = self.find(search)
        findings = self._first_findings(found, search)
        by_sentence = {findings[report][0]: report for report in reversed(found) if report in findings}
        different = set(by_sentence.values())
        with_sentence_first = [report for report in found if report in different]
        with_sentence_first += [report for report in found if report not in findings]
        return self.excerpts(with_sentence_first[:most], search)

    def films_of_patient(self, report_id: str) -> list[str]:
        """The reports of this one's patient, the earliest first, and the undated ones last."""
        patients = self.labeling.patients
        is_theirs = (patients == patients[report_id]).to_numpy() if patients[report_id] else self._ids == report_id
        theirs = self._reports.filter(pa.array(is_theirs))
        keys = [(name, "ascending") for name in ("date", "time", "id") if name in theirs.column_names]
        return list(theirs.sort_by(keys)["id"].to_pylist())

    def neighbours(self, report_id: str, found: list[str]) -> tuple[str | None, str | None]:
        """The reports before and after this one, which a correction may have taken out of those that were found."""
        others = [other for other in found if other != report_id]
        place = bisect(others, (len(report_id), report_id), key=lambda other: (len(other), other))
        return others[place - 1] if place else None, others[place] if place < len(others) else None

    def count_patients(self, report_ids: list[str]) -> int:
        """Those who are known."""
        patients = self.labeling.patients[self._ids.isin(report_ids)]
        return int(patients[patients != ""].nunique())

    def has(self, report_id: str) -> bool:
        return report_id in self._ids

    @cached_property
    def _statuses(self) -> NDArray[np.str_]:
        """A report in which a task's readers found something counts as read."""
        return np.array([self.labeling.flagged.get(report_id, str(Status.READ)) for report_id in self._ids.tolist()])

    @cached_property
    def _order(self) -> NDArray[np.intp]:
        """Shorter ids first, so that 9 comes before 10."""
        return np.lexsort((self._ids.to_numpy(str), self._ids.str.len()))

    def _first_findings(self, report_ids: list[str], search: Search) -> dict[str, tuple[str, str]]:
        """By report, the sentence and the words of the first finding that fits the search."""
        if search.cluster:
            mentions = self._vocabulary.mentions_in(search.cluster, search.phrases)
            mentions = mentions[mentions["report"].isin(report_ids)].drop_duplicates("report")
            findings = self._vocabulary.snapshot().with_sentences(mentions)
        elif search.label or search.side or search.grade:
            hits = self._hits(search)
            first = hits[self._ids[hits["report"]].isin(report_ids)].groupby("report")["finding"].min()
            findings = self.labeling.tables["Finding"].select(["sentence", "text"]).take(first.to_numpy()).to_pandas()
            findings["report"] = self._ids[first.index]
        else:
            return {}
        return {
            report: (sentence, text) for report, sentence, text in findings[["report", "sentence", "text"]].to_numpy()
        }

    def _reports_in_cluster(self, cluster: str, phrases: Collection[str]) -> set[str]:
        """As its patients are counted: where a cluster below it is a label, by that label's cells after any review."""
        mentions = self._vocabulary.mentions_in(cluster, phrases)
        if phrases:
            return set(mentions["report"])
        linked = mentions.melt("report", ["cluster", "guess"]).groupby("value")["report"].agg(set)
        labelled = {
            each: set(self._ids[self._with_cell(column, "present")])
            for each, column in self._labels_of_clusters.items()
        }
        below = subjects_below(
            self._review.storage.ontology, {str(each): ids for each, ids in linked.items()}, labelled
        )
        return next((reports for concept, reports in below.items() if concept.id == cluster), set())

    def _with_cell(self, label: str, value: str) -> Rows:
        cells = self.labeling.labels[label]
        if value == REVIEWED:
            reviewed = self.labeling.reviewed
            return np.asarray(self._ids.isin(reviewed.loc[reviewed["label"] == label, "report_id"]))
        if value in VALUES:
            return cells.isin([VALUES[value]]).to_numpy(bool)
        return cells.isna().to_numpy() if value == NOT_MENTIONED else cells.notna().to_numpy()

    def _hits(self, search: Search) -> pd.DataFrame:
        """The findings that fit the search, and that give a cell the value which it has after any review."""
        labeling = self.labeling
        hits = labeling.hits[labeling.hits["finding"] >= 0]
        if search.label:
            hits = hits[hits["label"] == labeling.columns.index(search.label)]
            cells = labeling.labels[search.label].to_numpy(float, na_value=np.nan)
            hits = hits[hits["value"] == cells[hits["report"]]]
        else:
            hits = hits[hits["value"] != 0]
        for detail, wanted in (("side", search.side), ("grade", search.grade)):
            if wanted:
                has_it = pc.equal(labeling.tables["Finding"][detail], wanted).fill_null(False).to_numpy()
                hits = hits[has_it[hits["finding"]]]
        return hits


def _patterns(words: str) -> list[str]:
    """A regular expression for each word or quotation, which both Arrow and Python read in the same way."""
    wanted = [(quoted or word).split() for quoted, word in _WORDS_OR_QUOTED.findall(words)]
    if len(wanted) > MOST_WORDS:
        raise InputError(f"Search for at most {MOST_WORDS} words, or put them in quotation marks.")
    patterns = []
    for parts in filter(None, wanted):
        start_of_word = r"\b" if parts[0][0].isascii() and parts[0][0].isalnum() else ""
        patterns.append(start_of_word + r"\s+".join(map(re.escape, parts)))
    return patterns


def _around_words(text: str, words: str) -> tuple[str, str]:
    """A piece of the report, and the first of the words as it stands there."""
    text = " ".join(plain_text(text).text.split())
    matches = [re.search(pattern, text, re.IGNORECASE) for pattern in _patterns(words)]
    match = next(filter(None, matches), None)
    start = max(text.rfind(". ", 0, match.start()) + 1, match.start() - _OPENING_CHARACTERS // 2) if match else 0
    end = start + _OPENING_CHARACTERS
    return text[start:end].strip() + ("…" if end < len(text) else ""), match[0] if match else ""
