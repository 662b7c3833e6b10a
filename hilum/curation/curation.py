"""What the curation pages ask for: the clusters as they stand, and the changes that can be proposed."""

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from hilum.curation.clustering import Vectors, cluster_phrases
from hilum.curation.consensus import Consensus
from hilum.curation.current_labels import CurrentLabels
from hilum.curation.growth import Corpus
from hilum.curation.mining import Namer
from hilum.curation.preview import Preview, preview_change
from hilum.curation.proposals import Proposal, Proposals
from hilum.curation.snapshot import Snapshot
from hilum.labeling import Labeling
from hilum.labeling.subjects import subjects_by_disorder
from hilum.ontology import Concept, Kind
from hilum.ontology.changes import UNCLASSIFIED, Action, Change, topic
from hilum.review import ReviewTasks
from hilum.review.overrides import with_settled_answers
from hilum.words import WORD
from hilum.workspace import CURATED

Result = TypeVar("Result")

_MOST_SUGGESTIONS = 12


class Curation:
    """Kept for as long as the pages are served. Each result is cached until what it rests on changes."""

    def __init__(self, review: ReviewTasks) -> None:
        self._review = review
        self._storage = review.storage
        self._labels = CurrentLabels(self._storage)
        self._cache: dict[str, tuple[Hashable, Any]] = {}
        self._lock = threading.RLock()

    # What the reports hold

    def snapshot(self) -> Snapshot:
        return self._cached("snapshot", self._storage.version(), lambda: Snapshot.take(self._storage, self._namer()))

    def labeling(self, labels: str = CURATED) -> Labeling:
        """Every report's labels, in no set order."""
        label_set = self._storage.label_set(labels)
        with self._lock:
            machine = self._labels.machine_labeling(label_set)
            version = (machine, self._review.log.catch_up())
            return self._cached(
                f"labeling of {labels}", version, lambda: with_settled_answers(machine, label_set, self._review.log)
            )

    def subjects(self) -> dict[str, set[str]]:
        """For each cluster, the patients in whom it is itself present."""
        return self._cached("subjects", self._storage.version(), lambda: subjects_by_disorder(self.snapshot().tables))

    def clusters(self) -> list[Concept]:
        """The disorders that a phrase can go to, by name."""
        merged = {change.cluster for change in self._storage.changes() if change.action is Action.MERGE}
        disorders = self._storage.ontology.of_kind(Kind.DISORDER)
        usable = [disorder for disorder in disorders if disorder.parents and disorder.id not in {UNCLASSIFIED, *merged}]
        return sorted(usable, key=lambda disorder: disorder.name.lower())

    def members(self) -> pd.DataFrame:
        """Every phrase in its cluster, the most pressing first; see `cluster_phrases`. Some are `agreed`."""
        rejected = set()
        agreed = set()
        for change in self._storage.changes():
            if change.action is Action.REJECT:
                rejected |= {(change.target or "", phrase) for phrase in change.phrases}
            else:
                home = change.new_id if change.action is Action.SPLIT else change.target or change.cluster
                agreed |= {topic(home or "", phrase) for phrase in change.phrases}
        version = (self._storage.version(), frozenset(rejected))
        members = self._cached("members", version, lambda: self._cluster(rejected))
        topics = members["cluster"] + "/" + members["phrase"]
        return members.assign(topic=topics, agreed=topics.isin(agreed))

    def queue(self, reviewer: str) -> pd.DataFrame:
        """The phrases that wait for this reviewer. Those that a colleague has answered come first."""
        proposals = self.proposals()
        members = self.members()
        begun = {subject for proposal in proposals.open() for subject in proposal.topics}
        answered = {
            subject for proposal in proposals.open() if reviewer in proposal.votes for subject in proposal.topics
        }
        skipped = {subject for who, subject in proposals.skipped if who == reviewer}
        is_begun = members["topic"].isin(begun)
        is_unsettled = members["needs_review"] & ~members["agreed"]
        is_waiting = (is_unsettled | is_begun) & ~members["topic"].isin(answered | skipped)
        return pd.concat([members[is_waiting & is_begun], members[is_waiting & ~is_begun]])

    def count_unsettled(self) -> int:
        """The phrases that need review, and on which nothing is agreed yet."""
        members = self.members()
        return int((members["needs_review"] & ~members["agreed"]).sum())

    def count_reviewable(self) -> int:
        """The phrases that need review, together with those that are agreed."""
        members = self.members()
        return int((members["needs_review"] | members["agreed"]).sum())

    def unknown_phrases_near(self, cluster: str) -> list[str]:
        """The unclassified phrases that are nearest to this cluster, and that nobody has yet proposed for it."""
        changes = [proposal.change for proposal in self.proposals().open()]
        proposed = [phrase for change in changes if change.target == cluster for phrase in change.phrases]
        members = self.members()
        is_unknown = (members["cluster"] == UNCLASSIFIED) & ~members["agreed"] & (members["group"] == "")
        unknown = members[is_unknown & ~members["phrase"].isin(proposed)]
        offers_by_phrase = zip(unknown["phrase"], unknown["offers"], strict=True)
        return [phrase for phrase, offers in offers_by_phrase if offers[0] == cluster]

    def suggestions(self, cluster: str) -> pd.DataFrame:
        """Phrases of the site's text that may belong in the cluster: phrase, sentences, reason and an example."""
        batches = tuple(self._storage.folder.state().batches)
        corpus = self._cached("corpus", batches, lambda: Corpus(self._storage.sentences()))
        site = self._storage.site_ontology()
        members = self.members()
        phrases = members.loc[members["cluster"] == cluster, "phrase"].tolist()
        terms = site.ontology.terms_of(site.ontology.concepts[Kind.DISORDER, cluster])
        found = corpus.suggest([*phrases, *terms], site.linker)

        changes = self._storage.changes() + [proposal.change for proposal in self.proposals().open()]
        already_asked = [phrase for change in changes if change.target == cluster for phrase in change.phrases]
        found = found[~found["phrase"].isin(already_asked)].head(_MOST_SUGGESTIONS)
        return found.assign(example=[corpus.example(phrase) for phrase in found["phrase"]])

    # Deciding

    def proposals(self) -> Proposals:
        return Proposals(self._storage.decision_log.entries())

    def consensus(self) -> Consensus:
        return Consensus(self._storage)

    def prepared(self, change: Change) -> Change:
        """The change as it is logged: checked, in one spelling, and with the terms that it adds to the lexicon."""
        phrases = tuple(sorted({" ".join(phrase.lower().split()) for phrase in change.phrases} - {""}))
        name = " ".join((change.name or "").split()) or None
        change = replace(change, action=Action(change.action), phrases=phrases, name=name)
        change.check(self._storage.ontology)
        return replace(change, new_terms=self._new_terms(change))

    def preview(self, change: Change, labels: str = CURATED) -> Preview:
        """Which reports would change label."""
        change = self.prepared(change)
        label_set = self._storage.label_set(labels)
        return self._cached(
            "preview",
            (self._storage.version(), change, label_set),
            lambda: preview_change(self._review, change, self.snapshot(), self.labeling(labels), label_set),
        )

    def propose(self, who: str, change: Change, why: str = "") -> Proposal:
        return self.consensus().propose(who, self.prepared(change), why)

    def _cached(self, name: str, version: Hashable, make: Callable[[], Result]) -> Result:
        with self._lock:
            if name not in self._cache or self._cache[name][0] != version:
                self._cache[name] = (version, make())
            result: Result = self._cache[name][1]
            return result

    def _namer(self) -> Namer:
        """Phrases are named by the Turtle files alone, so that a decision never renames what it is about."""
        files_key = self._storage.site_ontology().files_key
        return self._cached("namer", files_key, lambda: Namer(self._storage.site_ontology(changes=[]).linker))

    def _cluster(self, rejected: set[tuple[str, str]]) -> pd.DataFrame:
        snapshot = self.snapshot()
        ontology = self._storage.ontology
        closed = {disorder.id for disorder in set(ontology.of_kind(Kind.DISORDER)) - set(self.clusters())}
        return cluster_phrases(
            snapshot.members, snapshot.site_counts(), ontology, self._embed, closed=closed, rejected=rejected
        )

    def _embed(self, phrases: Sequence[str]) -> Vectors:
        from hilum.extraction.bert.extractor import BertExtractor

        vectors: dict[str, Vectors] = self._cached("vectors", self._storage.folder.state().model, dict)
        new = sorted(set(phrases) - vectors.keys())
        if new:
            extractor = self._storage.labeler("bert").extractor
            assert isinstance(extractor, BertExtractor)
            vectors.update(zip(new, extractor.embed(new), strict=True))
        return np.stack([vectors[phrase] for phrase in phrases])

    def _new_terms(self, change: Change) -> tuple[str, ...]:
        unknown = tuple(filter(self._is_unknown, change.phrases))
        if change.cluster in (None, UNCLASSIFIED):
            return unknown if change.action in (Action.MOVE, Action.ADD, Action.SPLIT, Action.REJECT) else ()
        if not unknown:
            return ()
        # A phrase with a learnt link is both in its cluster and unclassified.
        members = self.snapshot().members
        unclassified = set(members.loc[members["cluster"] == UNCLASSIFIED, "phrase"])
        return tuple(phrase for phrase in unknown if phrase in unclassified)

    def _is_unknown(self, phrase: str) -> bool:
        words = WORD.findall(phrase)
        terms = self._storage.site_ontology().linker.lexicon.find(words)
        last_terms = [term for term in terms if term.stop == len(words)]
        return not any(concept.is_head for term in last_terms for concept in term.concepts)
