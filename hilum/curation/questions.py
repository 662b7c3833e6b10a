"""Which unknown phrases are worth a radiologist's time, ranked by what an answer would change."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from hilum.curation.clustering import Clusterer
from hilum.curation.fragments import Shape, shape_of
from hilum.curation.snapshot import Snapshot
from hilum.labeling import LabelSet
from hilum.ontology import Kind, Linker
from hilum.ontology.changes import UNCLASSIFIED, Action, Change, topic

_MOST_PHRASES = 1_000  # the commonest are asked about, and the rest move up as those are settled
_FEWEST_REPORTS_WITH_NO_OFFER = 3  # for an everyday word, or an adjective, to be more than a slip of the extractor
_FEWEST_REPORTS_WORTH_THE_TIME = 2
_WEIGHT_OF_A_MENTION = 0.25  # beside a report whose label would change, since the right answer may not be on offer


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """What do these phrases mean? They differ only in their organ, and are offered the same cluster."""

    cluster: str  # where they are now
    phrases: tuple[str, ...]  # the commonest first
    offers: tuple[str, ...]
    reports: int
    at_stake: int  # the reports whose labels one of the offers would change, or confirm where they rest on a guess

    @property
    def topic(self) -> str:
        return topic(self.cluster, self.phrases[0])

    @property
    def worth(self) -> float:
        return self.at_stake + _WEIGHT_OF_A_MENTION * (self.reports - self.at_stake)

    @property
    def is_worth_the_time(self) -> bool:
        return self.worth >= _FEWEST_REPORTS_WORTH_THE_TIME

    def answer(self, action: Action, target: str | None = None) -> Change:
        return Change(action=action, cluster=self.cluster, phrases=self.phrases, target=target)


class Questioner:
    def __init__(self, snapshot: Snapshot, linker: Linker, clusterer: Clusterer, label_set: LabelSet) -> None:
        self._snapshot = snapshot
        self._linker = linker
        self._clusterer = clusterer
        self._labels_of = _labels_by_cluster(label_set, linker)
        pairs = [(cluster, label) for cluster, labels in self._labels_of.items() for label in labels]
        labelled = snapshot.mentions[["report", "cluster", "certainty"]].merge(
            pd.DataFrame(pairs, columns=["cluster", "label"], dtype=str)
        )
        self._mentioned = _reports_by_label(labelled)
        self._stated = _reports_by_label(labelled[labelled["certainty"] != "absent"])

    def questions(self, settled: set[str], rejected: Mapping[str, set[str]]) -> list[Question]:
        """The most worthwhile first. `rejected` has the clusters that each phrase is not to be offered."""
        phrases = [phrase for phrase in self._snapshot.phrases_in(UNCLASSIFIED) if phrase not in settled]
        phrases = phrases[:_MOST_PHRASES]
        mentions_of = dict(list(self._snapshot.mentions_with(UNCLASSIFIED, phrases).groupby("phrase")))
        alike: dict[tuple[frozenset[str], str], list[str]] = defaultdict(list)
        offers_of = {}
        for phrase in phrases:
            mentions = mentions_of[phrase]
            named = self._linker.phrases.read(phrase)
            shape = shape_of(named, self._linker)
            if shape is Shape.FRAGMENT:
                continue
            offers = offers_of[phrase] = self._offers(mentions, rejected.get(phrase, set()))
            is_common = mentions["report"].nunique() >= _FEWEST_REPORTS_WITH_NO_OFFER
            if offers or is_common or shape is Shape.TERM:
                alike[named.stems, offers[0] if offers else phrase].append(phrase)
        questions = []
        for group in alike.values():
            mentions = pd.concat([mentions_of[phrase] for phrase in group])
            questions.append(self._question(UNCLASSIFIED, group, mentions, offers_of[group[0]]))
        return sorted(questions, key=lambda question: -question.worth)

    def about(self, cluster: str, phrases: Sequence[str]) -> Question | None:
        """For phrases that a colleague has answered. None if the reports no longer have them there."""
        mentions = self._snapshot.mentions_with(cluster, phrases)
        if mentions.empty:
            return None
        in_use = list(mentions["phrase"].value_counts().index)
        offers = self._offers(mentions[mentions["phrase"] == in_use[0]], {cluster})
        return self._question(cluster, list(dict.fromkeys([*in_use, *phrases])), mentions, offers)

    def _offers(self, mentions: pd.DataFrame, rejected: set[str]) -> tuple[str, ...]:
        return tuple(offer.cluster for offer in self._clusterer.offers(mentions, rejected))

    def _question(self, cluster: str, phrases: list[str], mentions: pd.DataFrame, offers: tuple[str, ...]) -> Question:
        mentioning = set(mentions["report"])
        stating = set(mentions.loc[mentions["certainty"] != "absent", "report"])
        at_stake = 0
        for offer in offers:
            changed: set[str] = set()
            for label in self._labels_of[offer]:
                changed |= (stating - self._stated.get(label, set())) | (mentioning - self._mentioned.get(label, set()))
            at_stake = max(at_stake, len(changed))
        return Question(
            cluster=cluster, phrases=tuple(phrases), offers=offers, reports=len(mentioning), at_stake=at_stake
        )


def _labels_by_cluster(label_set: LabelSet, linker: Linker) -> dict[str, list[str]]:
    """Those whose queries name it or a cluster above it. This only ranks the questions: a preview runs the queries."""
    ontology = linker.ontology
    named = {label.column: set(label.disorders(ontology)[:1]) for label in label_set.finding_labels}
    return {
        cluster.id: [column for column, disorders in named.items() if disorders & ontology.above(cluster)]
        for cluster in ontology.of_kind(Kind.DISORDER)
    }


def _reports_by_label(labelled: pd.DataFrame) -> dict[str, set[str]]:
    return {str(label): set(reports.tolist()) for label, reports in labelled.groupby("label")["report"]}
