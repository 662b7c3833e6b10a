"""After a decision, only the reports that it can touch are linked again."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import OSA

from hilum.curation import Action, Change
from hilum.kg import Edge, Tables
from hilum.labeling.tables import INSTANCE_OF, STATES
from hilum.ontology import Kind, Linker

_SLIPS = 2


def differing(then: Sequence[Change], now: Sequence[Change]) -> set[Change]:
    """Each decision builds on those before it, so all that follow the first difference count."""
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(then, now, strict=False)))
    return {*then[same:], *now[same:]}


def reports_touched(changes: Iterable[Change], table: pd.DataFrame, tables: Tables, linker: Linker) -> set[str]:
    """At least the reports whose findings these changes, made or undone, can alter. `tables` may be before or after."""
    reports = pa.Table.from_pandas(table[["report_id", "text"]], preserve_index=False)
    ontology, texts = linker.ontology, pc.utf8_lower(reports["text"])
    vocabulary: list[str] = []
    touched: set[str] = set()
    for change in changes:
        if change.phrases and not vocabulary:
            chunks = pc.unique(pc.list_flatten(pc.utf8_split_whitespace(texts))).to_pylist()
            vocabulary = list(set(re.findall(r"[^\W\d_]+", " ".join(chunks))))
        for phrase in change.phrases:
            # A new term's words also become what typos are mended to, so any one of them counts.
            combine = set.union if phrase in change.new_terms else set.intersection
            words = re.findall(r"[^\W\d_]+", phrase.lower())
            holding = (pc.match_substring_regex(texts, _spellings(word, vocabulary, linker)) for word in words)
            touched |= combine(*(set(reports["report_id"].filter(own).to_pylist()) for own in holding))
        if change.action in (Action.MERGE, Action.REPARENT):
            tops = {change.cluster, change.target if change.action is Action.MERGE else None}
            below = [d.id for d in ontology.of_kind(Kind.DISORDER) if any(up.id in tops for up in ontology.above(d))]
            findings = _where(tables[INSTANCE_OF], "target", below)["source"]
            touched |= set(_where(tables[STATES], "target", findings)["source"].to_pylist())
    return touched


def _spellings(word: str, vocabulary: list[str], linker: Linker) -> str:
    stems, slips = linker.lexicon.stems(word), _SLIPS if len(word) > 5 else int(len(word) > 3)
    near = (own for own in vocabulary if OSA.distance(own, word) <= slips or linker.lexicon.stems(own) == stems)
    return "|".join({word, *near})


def _where(table: pa.Table, column: str, values: Iterable[str], *, keep: bool = True) -> pa.Table:
    found = pc.is_in(table[column], values if isinstance(values, pa.ChunkedArray) else pa.array(values, pa.string()))
    return table.filter(found if keep else pc.invert(found))


def spliced(old: Tables, report_ids: set[str], new: Tables) -> Tables:
    """The tables of findings, with those of some reports exchanged."""
    findings = _where(old[STATES], "source", report_ids)["target"]
    column = {part: "target" if part == STATES else "source" if isinstance(part, Edge) else "id" for part in new}
    return {part: pa.concat_tables([_where(old[part], column[part], findings, keep=False), new[part]]) for part in new}
