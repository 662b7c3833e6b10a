"""Curate a workspace's terms: the clusters as they stand, and the decisions that change them."""

import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from hilum.curation import Action, Change, Corpus, Mined, Namer, cluster_phrases, mine_phrases
from hilum.curation.clustering import Vectors
from hilum.kg import Tables
from hilum.labeling import Labelling
from hilum.labeling.tables import HAS_REPORT, INSTANCE_OF, LOCATED_AT, STATES, WORDING
from hilum.ontology import WORD, Concept, Kind
from hilum.ontology.changes import UNCLASSIFIED, topic
from hilum.review import Consensus, Ledger, Proposal
from hilum.workspace.index import Index
from hilum.workspace.knowledge import Knowledge
from hilum.workspace.previewing import MOST_REPORTS_IN_MEMORY, Preview, label_in_memory, preview_change
from hilum.workspace.relinking import differing, reports_touched
from hilum.workspace.settled import with_reviews
from hilum.workspace.workspace import CURATED, Workspace

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """The workspace's findings under one ontology."""

    reports: pd.DataFrame
    tables: Tables
    mined: Mined
    sites: pd.DataFrame  # cluster, phrase, site and mentions


class Curation:
    """Kept for as long as the pages are served. Each result is kept until what it rests on changes."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._kept: dict[str, tuple[Hashable, Any]] = {}
        self._vectors: dict[tuple[str | None, str], Vectors] = {}
        self._labellings: dict[str, tuple[Hashable, list[Change], Labelling]] = {}
        self._lock = threading.RLock()

    def _keep(self, name: str, version: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if name not in self._kept or self._kept[name][0] != version:
                self._kept[name] = version, make()
            kept: T = self._kept[name][1]
            return kept

    def _version(self) -> Hashable:
        return self.workspace.knowledge.key, *self.workspace.folder.state().batches

    def ledger(self) -> Ledger:
        return Ledger.of(self.workspace.log.entries())

    def consensus(self) -> Consensus:
        def check(contents: list[dict[str, Any]]) -> None:
            self.workspace.knowledge_with(list(map(Change.from_content, contents)))

        return Consensus(self.workspace.log, self.workspace.reviewers.names(), self.workspace.folder.quorum, check)

    def labelling(self, labels: str = CURATED) -> Labelling:
        """Every report's labels, in no set order. After a decision, only those that it touches are made anew."""
        with self._lock:
            knowledge, label_set = self.workspace.knowledge, self.workspace.label_set(labels)
            basis = (knowledge.files_key, label_set, *self.workspace.folder.state().batches)
            old_basis, edits, labelling = self._labellings.get(labels, (None, [], Labelling([])))
            if basis != old_basis:
                labelling = self.workspace.labelling(label_set).machine
            elif edits != knowledge.edits:
                labelling = self._relabelled(labelling, differing(edits, knowledge.edits), knowledge, labels)
            self._labellings[labels] = basis, knowledge.edits, labelling
            version = (basis, knowledge.key, self.workspace.board.catch_up())
            return self._keep(
                f"reviewed {labels}", version, lambda: with_reviews(labelling, label_set, self.workspace.board)
            )

    def _relabelled(self, old: Labelling, changes: set[Change], knowledge: Knowledge, labels: str) -> Labelling:
        with self.workspace.folder.locked() as state:
            index = Index(self.workspace.folder, state, knowledge)
            touched = reports_touched(
                changes, index.reports, index.tables(parts=[STATES, INSTANCE_OF]), knowledge.linker
            )
        if len(touched) > MOST_REPORTS_IN_MEMORY:
            return self.workspace.labelling(labels).machine
        new = [label_in_memory(self.workspace, knowledge, index.reports, touched, labels)] if touched else []
        return Labelling([*(cells.without(touched) for cells in old.batches), *new])

    def snapshot(self) -> Snapshot:
        return self._keep("snapshot", self._version(), self._snapshot)

    def _snapshot(self) -> Snapshot:
        with self.workspace.folder.locked() as state:
            index = Index(self.workspace.folder, state, self.workspace.knowledge)
            tables = index.tables(parts=["Finding", WORDING, STATES, INSTANCE_OF, LOCATED_AT])
        # Phrases are named by the files alone, so that a decision never renames what it is about.
        namer = self._keep(
            "namer", index.knowledge.files_key, lambda: Namer(Knowledge(self.workspace.folder, []).linker)
        )
        mined = mine_phrases(_mentions(tables), namer, index.knowledge.linker)
        located = tables[LOCATED_AT].rename_columns(["id", "site"]).to_pandas()
        sites = mined.mentions[["id", "cluster", "phrase"]].merge(located).groupby(["cluster", "phrase", "site"]).size()
        return Snapshot(reports=index.reports, tables=tables, mined=mined, sites=sites.reset_index(name="mentions"))

    def members(self) -> pd.DataFrame:
        """Every phrase in its cluster, the most pressing first; see `Clustering`. Some are `agreed`."""
        changes = self.workspace.changes()
        rejected = frozenset((c.target or "", own) for c in changes if c.action is Action.REJECT for own in c.phrases)
        members = self._keep("members", (self._version(), rejected), lambda: self._clustered(rejected))
        agreed = {
            topic(change.new_id if change.action is Action.SPLIT else change.target or change.cluster or "", phrase)
            for change in changes
            if change.action is not Action.REJECT
            for phrase in change.phrases
        }
        topics = members["cluster"] + "/" + members["phrase"]
        return members.assign(topic=topics, agreed=topics.isin(agreed))

    def _clustered(self, rejected: frozenset[tuple[str, str]]) -> pd.DataFrame:
        snapshot, ontology = self.snapshot(), self.workspace.ontology
        members, keys = snapshot.mined.members, ["cluster", "phrase"]
        by_site = snapshot.sites.pivot(index=keys, columns="site", values="mentions")
        sites = by_site.reindex(pd.MultiIndex.from_frame(members[keys])).fillna(0).reset_index(drop=True)
        closed = {disorder.id for disorder in ontology.of_kind(Kind.DISORDER)} - {own.id for own in self.clusters()}
        return cluster_phrases(members, sites, ontology, self._embed, closed=closed, rejected=rejected).members

    def _embed(self, phrases: Iterable[str]) -> Vectors:
        state = self.workspace.folder.state()
        keys = [(state.model, phrase) for phrase in phrases]
        if new := sorted({phrase for model, phrase in keys if (model, phrase) not in self._vectors}):
            vectors = self.workspace.knowledge.bert(self.workspace.folder.model_of(state)).embed(new)
            self._vectors |= {(state.model, phrase): vector for phrase, vector in zip(new, vectors, strict=True)}
        return np.stack([self._vectors[key] for key in keys])

    def clusters(self) -> list[Concept]:
        """The disorders that a phrase can go to, by name."""
        merged = {change.cluster for change in self.workspace.changes() if change.action is Action.MERGE}
        disorders = self.workspace.ontology.of_kind(Kind.DISORDER)
        usable = (own for own in disorders if own.parents and own.id not in {UNCLASSIFIED, *merged})
        return sorted(usable, key=lambda disorder: disorder.name.lower())

    def queue(self, reviewer: str) -> pd.DataFrame:
        """The phrases that wait for this reviewer. Those that a colleague has answered come first."""
        ledger, members = self.ledger(), self.members()
        begun = {own for proposal in ledger.open() for own in proposal.topics}
        done = {own for proposal in ledger.open() if reviewer in proposal.votes for own in proposal.topics}
        done |= {own for who, own in ledger.skipped if who == reviewer}
        is_begun = members["topic"].isin(begun)
        waiting = ((members["needs_review"] & ~members["agreed"]) | is_begun) & ~members["topic"].isin(done)
        return pd.concat([members[waiting & is_begun], members[waiting & ~is_begun]])

    def examples(self, cluster: str, phrase: str, most: int = 5) -> pd.DataFrame:
        """Different sentences that hold the phrase, affirmed ones first: sentence, text, certainty and report."""
        snapshot = self.snapshot()
        mentions = snapshot.mined.mentions
        own = mentions[(mentions["cluster"] == cluster) & (mentions["phrase"] == phrase)]
        own = own.sort_values("certainty", key=lambda certainty: certainty == "absent", kind="stable").head(50 * most)
        rows = (
            snapshot.tables["Finding"].take(own["row"].to_numpy()).select(["sentence", "text", "certainty"]).to_pandas()
        )
        found: pd.DataFrame = rows.assign(report=own["report"].to_numpy()).drop_duplicates("sentence").head(most)
        return found

    def sites(self, cluster: str, phrases: Iterable[str]) -> list[str]:
        sites = self.snapshot().sites
        own = sites[(sites["cluster"] == cluster) & sites["phrase"].isin(list(phrases))]
        return list(own.groupby("site")["mentions"].sum().sort_values(ascending=False).index)

    def subjects(self) -> dict[str, set[str]]:
        """For each cluster, the patients in whom it is itself present."""

        def count() -> dict[str, set[str]]:
            mentions = _mentions(self.snapshot().tables)
            present = mentions[mentions["certainty"] == "present"]
            return {str(cluster): set(own) for cluster, own in present.groupby("cluster")["subject"]}

        return self._keep("subjects", self._version(), count)

    def suggestions(self, cluster: str) -> pd.DataFrame:
        """Phrases of the site's text that may belong in the cluster: phrase, sentences, reason and an example."""
        batches, knowledge = tuple(self.workspace.folder.state().batches), self.workspace.knowledge
        sentences = self._keep("sentences", batches, self.workspace.sentences)
        corpus = self._keep("corpus", batches, lambda: Corpus(sentences))
        members = self.members()
        terms = knowledge.ontology.terms_of(knowledge.ontology.concepts[Kind.DISORDER, cluster])
        found = corpus.suggest([*members.loc[members["cluster"] == cluster, "phrase"], *terms], knowledge.linker)
        changes = [*self.workspace.changes(), *(Change.from_content(own.content) for own in self.ledger().open())]
        found = found[~found["phrase"].isin([own for c in changes if c.target == cluster for own in c.phrases])].head(
            12
        )
        holding = (
            sentences[sentences.str.contains(r"\b" + r"\W+".join(own.split()) + r"\b", case=False)]
            for own in found["phrase"]
        )
        return found.assign(example=[next(iter(own), "") for own in holding])

    def prepared(self, change: Change) -> Change:
        """The change as it is logged: checked, in one spelling, and with the terms that it adds to the lexicon."""
        phrases = tuple(sorted({" ".join(phrase.lower().split()) for phrase in change.phrases} - {""}))
        name = " ".join((change.name or "").split()) or None
        change = replace(change, action=Action(change.action), phrases=phrases, name=name)
        change.check(self.workspace.ontology)
        teaches = change.action in (Action.MOVE, Action.ADD, Action.SPLIT) and change.cluster in (None, UNCLASSIFIED)
        return replace(change, new_terms=tuple(phrase for phrase in phrases if teaches and self._is_unknown(phrase)))

    def _is_unknown(self, phrase: str) -> bool:
        words = WORD.findall(phrase)
        terms = self.workspace.knowledge.linker.lexicon.find(words)
        return not any(term.stop == len(words) and any(own.is_head for own in term.concepts) for term in terms)

    def preview(self, change: Change, labels: str = CURATED) -> Preview:
        """Which reports would change label."""
        change = self.prepared(change)

        def make() -> Preview:
            snapshot = self.snapshot()
            return preview_change(
                self.workspace, change, snapshot.reports, snapshot.tables, self.labelling(labels), labels
            )

        return self._keep("preview", (self._version(), change, self.workspace.label_set(labels)), make)

    def propose(self, who: str, change: Change, why: str = "") -> Proposal:
        change = self.prepared(change)
        return self.consensus().propose(who, change.content(), change.topics(), why)


def _mentions(tables: Tables) -> pd.DataFrame:
    """A row for each finding in each of its clusters. A report with no known patient counts as its own."""
    findings = tables[WORDING].append_column("certainty", tables["Finding"]["certainty"])
    findings = findings.append_column("report", tables[STATES]["source"]).append_column(
        "row", [np.arange(len(findings))]
    )
    patients = tables[HAS_REPORT].rename_columns(["subject", "report"])
    clusters = tables[INSTANCE_OF].select(["source", "target"]).rename_columns(["id", "cluster"])
    mentions: pd.DataFrame = findings.join(patients, "report").join(clusters, "id").sort_by("row").to_pandas()
    return mentions.assign(subject=mentions["subject"].fillna("report " + mentions["report"]))
