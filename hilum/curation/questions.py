"""Which unknown phrases are worth a radiologist's time, ranked by what an answer would change."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from hilum.curation.clustering import Clusterer, Offer
from hilum.curation.fragments import Shape, is_cut_short, shape_of
from hilum.curation.snapshot import Snapshot
from hilum.labeling import LabelSet
from hilum.ontology import Kind, Linker
from hilum.ontology.changes import UNCLASSIFIED, Action, Change, topic

_MOST_PHRASES = 1_000  # the commonest are asked about, and the rest move up as those are settled
_MENTIONS_READ = 50  # of a phrase, for its wording
_COMMON_FROM_REPORTS = 3  # a phrase is then more than a slip of the extractor, and is asked about even with no offer
# Below these scores, an offer is more often nonsense than not.
_LEAST_SCORE_IF_COMMON = 0.5
_LEAST_SCORE_IF_RARE = {Shape.TERM: 0.8, Shape.EVERYDAY: 0.9, Shape.WEAK: 1.35}
_FEWEST_REPORTS_WORTH_THE_TIME = 2
_WEIGHT_OF_A_MENTION = 0.25  # beside a report whose label would change, since the right answer may not be on offer


@dataclass(frozen=True, slots=True, kw_only=True)
class Question:
    """What do these phrases mean? They differ only in their organ, and are offered the same cluster."""

    cluster: str  # where they are now
    phrases: tuple[str, ...]  # the commonest first
    wording: str  # the reports' own words for them, with their site
    offers: tuple[str, ...]
    fit: float  # the score of the first offer, or 0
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
        offers_of: dict[str, list[Offer]] = {}
        for phrase in phrases:
            named = self._linker.phrases.read(phrase)
            shape = shape_of(named, self._linker)
            if shape is Shape.FRAGMENT:
                continue
            mentions = mentions_of[phrase]
            whole_reports = self._count_uncut(mentions)
            is_common = whole_reports >= _COMMON_FROM_REPORTS
            least_score = _LEAST_SCORE_IF_COMMON if is_common else _LEAST_SCORE_IF_RARE[shape]
            offers = offers_of[phrase] = self._clusterer.offers(mentions, least_score, rejected.get(phrase, ()))
            if whole_reports and (offers or is_common or shape is Shape.TERM):
                alike[named.stems, offers[0].cluster if offers else phrase].append(phrase)
        questions = []
        for group in alike.values():
            mentions = pd.concat([mentions_of[phrase] for phrase in group])
            questions.append(self._question(UNCLASSIFIED, group, mentions, offers_of[group[0]]))
        return sorted(questions, key=lambda question: (-question.worth, -question.fit))

    def about(self, cluster: str, phrases: Sequence[str]) -> Question | None:
        """For phrases that a colleague has answered. None if the reports no longer have them there."""
        mentions = self._snapshot.mentions_with(cluster, phrases)
        if mentions.empty:
            return None
        in_use = list(mentions["phrase"].value_counts().index)
        offers = self._clusterer.offers(mentions[mentions["phrase"] == in_use[0]], _LEAST_SCORE_IF_COMMON, {cluster})
        return self._question(cluster, list(dict.fromkeys([*in_use, *phrases])), mentions, offers)

    def _count_uncut(self, mentions: pd.DataFrame) -> int:
        """The reports, among the first few, in which no word of the phrase was blanked out."""
        read = self._snapshot.with_sentences(mentions.head(_MENTIONS_READ))[["report", "feature", "sentence"]]
        return len({report for report, feature, sentence in read.to_numpy() if not is_cut_short(feature, sentence)})

    def _wording_of(self, mentions: pd.DataFrame) -> str:
        """The commonest, and of those the shortest. If that lacks the site, the phrase itself says more."""
        texts = self._snapshot.with_sentences(mentions.head(_MENTIONS_READ))["text"]
        uses = Counter(" ".join(text.lower().split()) for text in texts)
        wording = min(uses, key=lambda text: (-uses[text], len(text)))
        return max(wording, str(mentions["phrase"].iloc[0]), key=len)

    def _question(self, cluster: str, phrases: list[str], mentions: pd.DataFrame, offers: list[Offer]) -> Question:
        mentioning = set(mentions["report"])
        stating = set(mentions.loc[mentions["certainty"] != "absent", "report"])
        at_stake = 0
        for offer in offers:
            changed: set[str] = set()
            for label in self._labels_of[offer.cluster]:
                changed |= (stating - self._stated.get(label, set())) | (mentioning - self._mentioned.get(label, set()))
            at_stake = max(at_stake, len(changed))
        return Question(
            cluster=cluster,
            phrases=tuple(phrases),
            wording=self._wording_of(mentions),
            offers=tuple(offer.cluster for offer in offers),
            fit=offers[0].score if offers else 0,
            reports=len(mentioning),
            at_stake=at_stake,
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
