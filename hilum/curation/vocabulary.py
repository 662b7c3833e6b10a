"""`Curation.vocabulary`: the clusters as they stand, the questions about them, and the synonyms that they may lack."""

from collections import defaultdict
from collections.abc import Collection

import pandas as pd
from rapidfuzz import fuzz, process

from hilum.curation.cache import Cache
from hilum.curation.clustering import Clusterer
from hilum.curation.growth import Corpus
from hilum.curation.proposals import Proposals
from hilum.curation.questions import Question, Questioner
from hilum.curation.snapshot import Snapshot
from hilum.curation.suggestions import Suggestion, from_questions, from_text
from hilum.labeling.result import flagged_reports
from hilum.ontology import Concept, Kind
from hilum.ontology.changes import UNCLASSIFIED, Action, Change, topic
from hilum.workspace import CURATED, Storage

_ANSWERS = (Action.ACCEPT, Action.MOVE, Action.EXCLUDE, Action.SPLIT)  # that a question can be given
_MOST_SUGGESTIONS = 12
_SPELT_ALIKE_FROM = 75  # of 100


class Vocabulary:
    def __init__(self, storage: Storage, cache: Cache) -> None:
        self._storage = storage
        self._cache = cache

    def snapshot(self) -> Snapshot:
        # Only new terms change how a finding is named, so other decisions keep the linker with its warm caches.
        site = self._storage.site_ontology()
        new_terms = tuple(change for change in site.edits if change.new_terms)
        linker = self._cache.get("naming", (site.files_key, new_terms), lambda: site.linker)
        return self._cache.get("snapshot", self._storage.version(), lambda: Snapshot.take(self._storage, linker))

    def merged(self) -> set[str]:
        """The clusters that are only another name for the one that they were merged into."""
        return {change.cluster or "" for change in self._storage.changes() if change.action is Action.MERGE}

    def clusters(self) -> list[Concept]:
        """The disorders that a phrase can go to, by name."""
        closed = {UNCLASSIFIED, *self.merged()}
        disorders = self._storage.ontology.of_kind(Kind.DISORDER)
        usable = [disorder for disorder in disorders if disorder.parents and disorder.id not in closed]
        return sorted(usable, key=lambda disorder: disorder.name.lower())

    def members(self, cluster: str) -> pd.DataFrame:
        """Its phrases, the commonest first, with their `mentions` and `subjects`, and whether each is `agreed`."""
        members = self.snapshot().members
        members = members[members["cluster"] == cluster]
        return members.assign(agreed=members["phrase"].isin(self._agreed_in(cluster)))

    def mentions_in(self, cluster: str, phrases: Collection[str] = ()) -> pd.DataFrame:
        """Those of some of its phrases. With none, those that make it or a cluster below it present in a report."""
        snapshot = self.snapshot()
        if phrases:
            return snapshot.mentions_with(cluster, phrases)
        ontology = self._storage.ontology
        below = [
            each.id for each in ontology.of_kind(Kind.DISORDER) if cluster in {up.id for up in ontology.above(each)}
        ]
        mentions = snapshot.mentions[snapshot.mentions["certainty"] == "present"]
        is_below = mentions["cluster"].isin(below) | mentions["guess"].isin(below)
        return mentions[is_below & ~mentions["report"].isin(flagged_reports(snapshot.tables["Report"]))]

    def questions(self, labels: str = CURATED) -> list[Question]:
        """About the unknown phrases on which nothing is agreed, the most worthwhile for this label set first."""
        questioner = self._questioner(labels)
        rejections = tuple(change for change in self._storage.changes() if change.action is Action.REJECT)
        rejected = defaultdict(set)
        for change in rejections:
            for phrase in change.phrases:
                rejected[phrase].add(change.target or "")
        return self._cache.get(
            f"questions for {labels}",
            (questioner, rejections),
            lambda: questioner.questions(self._agreed_in(UNCLASSIFIED), rejected),
        )

    def queue(self, reviewer: str, labels: str = CURATED) -> list[Question]:
        """The questions that wait for this reviewer. Those that a colleague has answered come first."""
        proposals = self._proposals()
        passed = {subject for who, subject in proposals.skipped if who == reviewer}
        passed.update(*(proposal.topics for proposal in proposals.open() if reviewer in proposal.votes))
        questioner = self._questioner(labels)
        begun = [
            questioner.about(change.cluster or "", change.phrases)
            for change in _open_changes(proposals)
            if change.action in _ANSWERS and not change.site and passed.isdisjoint(change.topics())
        ]
        queue = []
        for question in filter(None, [*begun, *self.questions(labels)]):
            topics = {topic(question.cluster, phrase) for phrase in question.phrases}
            if passed.isdisjoint(topics):
                queue.append(question)
                passed |= topics
        return queue

    def spelt_like(self, question: Question) -> list[str]:
        """Other phrases of its cluster, which may belong in a new cluster with it."""
        others = [phrase for phrase in self.snapshot().phrases_in(question.cluster) if phrase not in question.phrases]
        alike = process.extract(
            question.phrases[0], others, scorer=fuzz.token_set_ratio, score_cutoff=_SPELT_ALIKE_FROM
        )
        return [phrase for phrase, _, _ in alike]

    def suggestions(self, cluster: str, *, search_text: bool = False) -> list[Suggestion]:
        """Those that nobody has yet proposed or rejected. Searching all the text takes longer the first time."""
        found = from_questions(cluster, self.questions())
        if search_text:
            batches = tuple(self._storage.folder.state().batches)
            corpus = self._cache.get("corpus", batches, lambda: Corpus(self._storage.sentences()))
            site = self._storage.site_ontology()
            concept = site.ontology.concepts[Kind.DISORDER, cluster]
            found += from_text(concept, corpus, self.snapshot(), site.linker)
        changes = [*self._storage.changes(), *_open_changes(self._proposals())]
        asked = {phrase for change in changes if change.target == cluster for phrase in change.phrases}
        new = []
        for suggestion in found:
            if asked.isdisjoint(suggestion.change.phrases):
                new.append(suggestion)
                asked.update(suggestion.change.phrases)
        return new[:_MOST_SUGGESTIONS]

    def _questioner(self, labels: str) -> Questioner:
        snapshot = self.snapshot()
        version = self._storage.version()
        linker = self._storage.site_ontology().linker
        label_set = self._storage.label_set(labels)
        clusterer = self._cache.get("clusterer", version, lambda: Clusterer(snapshot, linker, self.clusters()))
        return self._cache.get(
            f"questioner for {labels}", (version, label_set), lambda: Questioner(snapshot, linker, clusterer, label_set)
        )

    def _agreed_in(self, cluster: str) -> set[str]:
        """The phrases that a decision put there or kept there, in whatever spelling is now the commonest."""
        read = self._storage.site_ontology().linker.phrases.read
        changes = [change for change in self._storage.changes() if change.action is not Action.REJECT]
        agreed = [(read(phrase), change) for change in changes if change.home == cluster for phrase in change.phrases]
        exact = {(phrase.stems, phrase.organ) for phrase, _ in agreed}
        at_any_organ = {phrase.stems for phrase, change in agreed if not change.is_exact and not phrase.organ}
        members = map(read, self.snapshot().phrases_in(cluster))
        return {each.text for each in members if (each.stems, each.organ) in exact or each.stems in at_any_organ}

    def _proposals(self) -> Proposals:
        return Proposals(self._storage.decision_log.entries())


def _open_changes(proposals: Proposals) -> list[Change]:
    return [proposal.change for proposal in proposals.open() if isinstance(proposal.change, Change)]
