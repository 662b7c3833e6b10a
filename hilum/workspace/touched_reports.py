"""Which reports a decision can change. Only those are linked again."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from hilum.kg import Tables
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology import Kind, Linker
from hilum.ontology.changes import Action, Change
from hilum.workspace.site_ontology import SiteOntology

_WORD = re.compile(r"[^\W\d_]+")


def touched_reports(old_edits: Sequence[Change], new: SiteOntology, reports: pd.DataFrame, tables: Tables) -> set[str]:
    """At least the reports whose findings differ between two sets of decisions. `tables` may be of either."""
    search = _TextSearch(reports, new.linker)
    touched: set[str] = set()
    for change in _differing(old_edits, new.edits):
        touched |= search.reports_for(change)
        if change.action is Action.MERGE:
            touched |= _reports_below({change.cluster, change.target}, new, tables)
        elif change.action is Action.REPARENT:
            touched |= _reports_below({change.cluster}, new, tables)
    return touched


def reports_holding(change: Change, linker: Linker, reports: pd.DataFrame) -> set[str]:
    """At least the reports that have one of the change's phrases."""
    return _TextSearch(reports, linker).reports_for(change)


def is_among(column: pa.ChunkedArray, values: Iterable[str]) -> pa.ChunkedArray:
    return pc.is_in(column, values if isinstance(values, pa.ChunkedArray) else pa.array(values, pa.string()))


def _differing(old: Sequence[Change], new: Sequence[Change]) -> set[Change]:
    """Each decision builds on those before it, so all that follow the first difference count."""
    same = 0
    while same < min(len(old), len(new)) and old[same] == new[same]:
        same += 1
    return {*old[same:], *new[same:]}


def _reports_below(clusters: Collection[str | None], site: SiteOntology, tables: Tables) -> set[str]:
    ontology = site.ontology
    below = [
        disorder.id
        for disorder in ontology.of_kind(Kind.DISORDER)
        if any(ancestor.id in clusters for ancestor in ontology.above(disorder))
    ]
    instances = tables[INSTANCE_OF].filter(is_among(tables[INSTANCE_OF]["target"], below))
    statements = tables[STATES].filter(is_among(tables[STATES]["target"], instances["source"]))
    return set(statements["source"].to_pylist())


class _TextSearch:
    def __init__(self, reports: pd.DataFrame, linker: Linker) -> None:
        self._reports = pa.Table.from_pandas(reports[["report_id", "text"]], preserve_index=False)
        self._lexicon = linker.lexicon
        self._phrases = linker.phrases
        self._holding: dict[str, set[str]] = {}  # by word

    @cached_property
    def _texts(self) -> pa.ChunkedArray:
        return pc.utf8_lower(self._reports["text"])

    @cached_property
    def _vocabulary(self) -> set[str]:
        chunks = pc.unique(pc.list_flatten(pc.utf8_split_whitespace(self._texts))).to_pylist()
        return set(_WORD.findall(" ".join(chunks)))

    def reports_for(self, change: Change) -> set[str]:
        found: set[str] = set()
        for phrase in change.phrases:
            # A report may name the phrase's organ in other words.
            words = _WORD.findall(self._phrases.read(phrase).bare if change.is_exact else phrase.lower())
            self._holding |= {word: self._reports_with(word) for word in words if word not in self._holding}
            holding = [self._holding[word] for word in words] or [set(self._reports["report_id"].to_pylist())]
            # A new term's words also become what typos are corrected to, so any one of them counts.
            found |= set.union(*holding) if phrase in change.new_terms else set.intersection(*holding)
        return found

    def _reports_with(self, word: str) -> set[str]:
        """Those that hold the word, an inflection of it, or a typo."""
        stems = self._lexicon.stems(word)
        most_typos = _most_typos(word)
        spellings = {word}
        for other in self._vocabulary:
            if OSA.distance(other, word) <= most_typos or self._lexicon.stems(other) == stems:
                spellings.add(other)
        holds_it = pc.match_substring_regex(self._texts, "|".join(spellings))
        return set(self._reports["report_id"].filter(holds_it).to_pylist())


def _most_typos(word: str) -> int:
    """At least as many as the lexicon forgives."""
    if len(word) > 5:
        return 2
    return 1 if len(word) > 3 else 0
