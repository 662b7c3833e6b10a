"""Retrieved captions (Zhang et al., 2023), held to say what the labels say and nothing of another patient."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

import pandas as pd

from hilum.captioning.claims import Claims, read_claims
from hilum.captioning.codes import Cell, Code
from hilum.captioning.phrase_counts import PhraseCounts
from hilum.captioning.rules import Rules
from hilum.captioning.scrubbing import scrubbed
from hilum.captioning.training_reports import TrainingReports
from hilum.labeling import Labeler, LabelSet

_MOST_CANDIDATES_A_CELL = 150
_MOST_NORMAL_CANDIDATES = 600
_SEVERAL_CELLS = 2  # reports with this many cells or more share one usual length

Candidates = dict[str, str]  # a sentence as it was written, and scrubbed for reuse


class Retrieval:
    """Writes the drafts of some `codes`. They are given first, so that all their sentences are labelled at once."""

    def __init__(
        self, training: TrainingReports, rules: Rules, labeler: Labeler, label_set: LabelSet, codes: Iterable[Code]
    ) -> None:
        self._rules = rules
        self._typical = _typical_candidates(training, codes)
        self._by_cell = _candidates_by_cell(training)
        self._normal = _normal_candidates(training)
        texts: set[str] = set()
        for candidates in (*self._typical.values(), *self._by_cell.values(), self._normal):
            texts.update(candidates.keys(), candidates.values())
        self._claims = read_claims(labeler, label_set, sorted(texts)) | rules.claims
        self._phrase_counts = PhraseCounts(list(training.texts.values()))
        self._usual_words = _usual_words(training)

    def caption(self, code: Code) -> str:
        """The typical report's sentences that fit; one for each cell that they miss; and normal ones on the rest."""
        draft = self._fitting(self._typical.get(code, {}), code)
        for cell in sorted(code):
            if not self._asserting(cell, draft):
                draft.append(self._sentence_for(cell, code, draft))
        self._add_normal_sentences(draft, code)
        return " ".join(dict.fromkeys(draft)) or self._rules.caption(code)

    def _sentence_for(self, cell: Cell, code: Code, draft: list[str]) -> str:
        fitting = self._fitting(self._by_cell.get(cell, {}), code)
        asserting = self._asserting(cell, fitting)
        return self._phrase_counts.most_usual(asserting, draft) if asserting else self._rules.sentences[cell]

    def _add_normal_sentences(self, draft: list[str], code: Code) -> None:
        """For as long as they bring the draft nearer to the usual length of such a report."""
        usual_words = self._usual_words.get(_length_group(code), 0)
        normal = [text for text in self._fitting(self._normal, code) if not self._claims[text].asserted_cells]
        while normal := self._not_yet_said(normal, draft):
            sentence = self._phrase_counts.most_usual(normal, draft)
            if _count_words(" ".join(draft)) + _count_words(sentence) / 2 > usual_words:
                break
            draft.append(sentence)

    def _asserting(self, cell: Cell, texts: list[str]) -> list[str]:
        return [text for text in texts if cell in self._claims[text].asserted_cells]

    def _not_yet_said(self, texts: list[str], draft: list[str]) -> list[str]:
        """Those of whose denials at least half are not yet in the draft."""
        covered = {disorder for text in draft for disorder in self._claims[text].denied_disorders}
        return [text for text in texts if _denies_enough_more(self._claims[text], covered)]

    def _fitting(self, candidates: Candidates, code: Code) -> list[str]:
        """Both forms must fit, since a blank may hide a finding from the labeler but not from a reader."""
        fitting = []
        for written, reusable in candidates.items():
            claims = self._claims[reusable]
            if self._claims[written].fit(code) and claims.fit(code) and not self._rules.contradicts(claims, code):
                fitting.append(reusable)
        return fitting


def _denies_enough_more(claims: Claims, covered: set[str]) -> bool:
    denied = claims.denied_disorders
    return bool(denied) and len(denied & covered) <= len(denied) / 2


def _typical_candidates(training: TrainingReports, codes: Iterable[Code]) -> dict[Code, Candidates]:
    """For each code that training reports have, the sentences of the most typical of them."""
    typical = {code: training.most_typical(training.by_code[code]) for code in codes if code in training.by_code}
    findings = training.findings_of(typical.values())
    by_report = dict(list(findings.groupby("report_id")))
    return {code: _reusable(by_report[report]) for code, report in typical.items()}


def _candidates_by_cell(training: TrainingReports) -> dict[object, Candidates]:
    """For each cell, the commonest sentences that assert it."""
    assertions = training.sentences["asserts"].explode().dropna()
    cells = assertions.map(lambda assertion: (assertion["label"], assertion["value"]))
    return {
        cell: _commonest(training.sentences.loc[rows.index], _MOST_CANDIDATES_A_CELL)
        for cell, rows in cells.groupby(cells)
    }


def _normal_candidates(training: TrainingReports) -> Candidates:
    asserts_nothing = training.findings["asserts"].map(len) == 0
    return _commonest(training.findings[asserts_nothing], _MOST_NORMAL_CANDIDATES)


def _commonest(sentences: pd.DataFrame, most: int) -> Candidates:
    commonest_texts = sentences["text"].value_counts().head(most).index
    chosen = sentences[sentences["text"].isin(commonest_texts)]
    return _reusable(chosen.drop_duplicates("text"))


def _reusable(sentences: pd.DataFrame) -> Candidates:
    candidates = {}
    for text, spans in zip(sentences["text"].tolist(), sentences["spans"], strict=True):
        reusable = scrubbed(text, spans)
        if reusable:
            candidates[text] = reusable
    return candidates


def _usual_words(training: TrainingReports) -> dict[int, float]:
    """The mean length of the reports with no cell, with one, and with several."""
    lengths: dict[int, list[int]] = defaultdict(list)
    for code, reports in training.by_code.items():
        lengths[_length_group(code)] += [_count_words(training.texts[report]) for report in reports]
    return {group: fmean(group_lengths) for group, group_lengths in lengths.items()}


def _length_group(code: Code) -> int:
    return min(len(code), _SEVERAL_CELLS)


def _count_words(text: str) -> int:
    return len(text.split())
