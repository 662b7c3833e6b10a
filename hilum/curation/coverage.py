"""Which phrases of the reports a decision covers."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from hilum.curation.mining import context_of, mentions_of
from hilum.curation.snapshot import Snapshot
from hilum.ontology import Kind, Linker
from hilum.ontology.changes import Change
from hilum.ontology.concepts import Review
from hilum.workspace import Storage
from hilum.workspace.relabeling import MOST_REPORTS_IN_MEMORY, Relabeler
from hilum.workspace.touched_reports import reports_holding


class Coverage(NamedTuple):
    """By phrase, its mentions; the commonest first."""

    covered: dict[str, int]
    left_alone: dict[str, int]  # those that hold the words of a covered phrase, with other words or at another organ
    is_partial: bool = False  # only some of the reports were counted


def coverage_of(change: Change, mentions: pd.DataFrame, linker: Linker) -> Coverage:
    """`mentions` and `linker` are from before the change."""
    if change.cluster:
        mentions = mentions[(mentions["cluster"] == change.cluster) | (mentions["guess"] == change.cluster)]
    site = linker.ontology.concepts.get((Kind.ANATOMY, change.site or ""))
    reviews = [_review_of(phrase, change) for phrase in change.phrases]
    own_words = [linker.phrases.read(phrase).stems for phrase in change.phrases]
    covered = Counter[str]()
    left_alone = Counter[str]()
    uses = mentions.drop_duplicates("row").groupby(["feature", "context", "phrase"]).size()
    for (feature, joined, phrase), count in zip(uses.index, uses, strict=True):
        context = context_of(joined)
        has_phrase = any(linker.covers(review, feature, context) for review in reviews)
        if has_phrase and (not site or site in linker.ontology.above(*linker.unreviewed(feature, context).sites)):
            covered[phrase] += count
        elif any(words <= linker.lexicon.stems(phrase) for words in own_words):
            left_alone[phrase] += count
    return Coverage(dict(covered.most_common()), dict(left_alone.most_common()))


def coverage_in_force(change: Change, earlier: Sequence[Change], storage: Storage, snapshot: Snapshot) -> Coverage:
    """What it has moved or excluded is no longer where it was, so its reports are linked again without it."""
    site = storage.site_ontology(earlier)
    reports = sorted(reports_holding(change, site.linker, snapshot.reports))
    if not reports:
        return Coverage({}, {})
    state = storage.folder.state()
    batch = Relabeler(storage, site, snapshot.reports).load(reports[:MOST_REPORTS_IN_MEMORY])
    tables = batch.link(site.labeler(state.extractor, storage.folder.model_of(state)))
    coverage = coverage_of(change, mentions_of(tables, site.linker), site.linker)
    return coverage._replace(is_partial=len(reports) > MOST_REPORTS_IN_MEMORY)


def _review_of(phrase: str, change: Change) -> Review:
    is_a_term = phrase in change.new_terms and change.adds_terms_everywhere
    return Review(phrase=phrase, source=None, target=None, site=None, is_exact=change.is_exact and not is_a_term)
