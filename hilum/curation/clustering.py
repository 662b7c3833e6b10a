"""Which clusters an unknown phrase may belong to. The learnt linker proposes, and the site's own reports weigh in."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from hilum.curation.mining import context_of
from hilum.curation.snapshot import Snapshot
from hilum.findings.learnt_links import compose_target, concept_of
from hilum.ontology import Concept, Kind, Linker
from hilum.ontology.changes import UNCLASSIFIED
from hilum.ontology.vectors import Wording, shipped_vectors

MOST_OFFERS = 3
_WORDINGS_A_PHRASE = 8  # whose similarities are averaged
_TARGETS_TRIED = 30  # the nearest features and disorders, of which some form nothing at the phrase's site


class Evidence(NamedTuple):
    """For a phrase's place in one cluster."""

    meaning: float  # the learnt linker's cosine
    plain_meaning: float  # the pretrained encoder's cosine, which also knows words that the linker learnt not to link
    name: float  # the share of the phrase's words that the cluster's name has
    spelling: float  # from 0 to 1, to the nearest of the cluster's terms and phrases
    site: float  # the share of the cluster's mentions that are at the phrase's organ
    usual: float  # the root of the share of that organ's findings that are in the cluster
    misplaced: float  # 1 if the disorder cannot lie at that organ
    company: float  # the share of the phrase's reports that also state the cluster, beyond the share of all reports


# Fitted by softmax regression to the draws 0, 1 and 2 of benchmarks/clustering.py.
_WEIGHTS = Evidence(
    meaning=1.0, plain_meaning=0.63, name=0.46, spelling=0.28, site=0.24, usual=0.25, misplaced=-0.23, company=0.47
)
_FURTHEST_BEHIND = 0.5  # the best offer


class Offer(NamedTuple):
    cluster: str
    score: float


class Clusterer:
    def __init__(self, snapshot: Snapshot, linker: Linker, clusters: Sequence[Concept]) -> None:
        """Only these `clusters` are offered."""
        self._snapshot = snapshot
        self._linker = linker
        self._clusters = clusters
        self._column_of = {cluster.id: column for column, cluster in enumerate(clusters)}
        known = snapshot.mentions[snapshot.mentions["cluster"].isin(self._column_of)]
        self._stated = known.loc[known["certainty"] != "absent", ["report", "cluster"]].drop_duplicates()
        self._usual_company = self._by_cluster(self._stated["cluster"]) / max(len(snapshot.reports), 1)
        self._mentions = self._by_cluster(known["cluster"])
        self._at_organ = {str(organ): self._by_cluster(group) for organ, group in known.groupby("organ")["cluster"]}
        stated_by_organ = known[known["certainty"] != "absent"].groupby("organ")["cluster"]
        self._usual_at = {str(organ): self._by_cluster(group) / len(group) for organ, group in stated_by_organ if organ}
        self._name_stems = [linker.lexicon.stems(cluster.name) for cluster in clusters]
        self._term_vectors, self._first_terms = self._known_terms()
        self._spellings, self._first_spellings = self._known_spellings()
        self._homes = [linker.ontology.homes(cluster) for cluster in clusters]

    def offers(self, mentions: pd.DataFrame, least_score: float, rejected: Collection[str] = ()) -> list[Offer]:
        """For the mentions of one phrase, the best first. A learnt link that already gives labels leads them."""
        scores = self.evidence(mentions) @ np.array(_WEIGHTS)
        scored = [Offer(cluster.id, float(score)) for cluster, score in zip(self._clusters, scores, strict=True)]
        ranked = sorted((offer for offer in scored if offer.cluster not in rejected), key=lambda offer: -offer.score)
        least_score = max(least_score, ranked[0].score - _FURTHEST_BEHIND)
        guess = mentions["guess"].mode()[0]
        guessed = [offer for offer in ranked if offer.cluster == guess]
        likely = [offer for offer in ranked[:MOST_OFFERS] if offer.score >= least_score]
        return list(dict.fromkeys([*guessed, *likely]))[:MOST_OFFERS]

    def evidence(self, mentions: pd.DataFrame) -> np.ndarray:
        """[cluster, kind of evidence]"""
        organ = mentions["organ"].iloc[0]
        stated_in = mentions.loc[mentions["certainty"] != "absent", "report"].unique()
        company = self._by_cluster(self._stated.loc[self._stated["report"].isin(stated_in), "cluster"])
        spellings = process.cdist([mentions["bare"].iloc[0]], self._spellings, scorer=fuzz.token_sort_ratio)[0]
        stems = self._linker.lexicon.stems(mentions["bare"].iloc[0])
        meaning, plain_meaning = self._meanings(mentions)
        columns = {
            "meaning": meaning,
            "plain_meaning": plain_meaning,
            "name": [len(stems & name) / max(len(stems), 1) for name in self._name_stems],
            "usual": np.sqrt(self._usual_at.get(organ, np.zeros(len(self._clusters)))),
            "spelling": np.maximum.reduceat(spellings, self._first_spellings) / 100,
            "site": self._at_organ.get(organ, 0) / (self._mentions + 1),
            "misplaced": self._misplaced(organ),
            "company": (company / (len(stated_in) + 1) - self._usual_company).clip(0),
        }
        return np.column_stack([columns[name] for name in Evidence._fields])

    def _meanings(self, mentions: pd.DataFrame) -> np.ndarray:
        """[learnt or pretrained, cluster]"""
        vectors = shipped_vectors()
        spread = mentions.iloc[:: max(1, len(mentions) // _WORDINGS_A_PHRASE)].head(_WORDINGS_A_PHRASE)
        wordings = self._snapshot.with_sentences(spread)[["feature", "context", "sentence"]].to_numpy()
        of_wordings = []
        for feature, joined, sentence in wordings:
            _, context = self._linker.read(feature, context_of(joined))
            learnt = vectors.similarities(Wording(feature, context_of(joined), sentence))
            pretrained = np.maximum.reduceat(self._term_vectors @ _plain_vector(feature), self._first_terms)
            of_wordings.append([self._of_clusters(learnt, context), self._of_clusters(pretrained, context)])
        return np.asarray(np.mean(of_wordings, axis=0))

    def _of_clusters(self, of_targets: np.ndarray, context: frozenset[Concept]) -> np.ndarray:
        """A feature's similarity counts for the disorder that it would form with the phrase's sites and adjectives."""
        of_clusters = np.zeros(len(self._clusters))
        for row in np.argsort(of_targets)[-_TARGETS_TRIED:]:
            link = compose_target(shipped_vectors().targets[row], context, self._linker)
            link = link and self._linker.reviewed(link, "", ())  # which follows a merge
            for disorder in link.disorders if link else ():
                if disorder.id in self._column_of:
                    of_clusters[self._column_of[disorder.id]] = max(of_targets[row], 0)
        return of_clusters

    def _known_terms(self) -> tuple[np.ndarray, list[int]]:
        """The pretrained vectors of the terms of all the linker's targets, and where each target's start."""
        terms: list[str] = []
        firsts = []
        for target in shipped_vectors().targets:
            concept = concept_of(target, self._linker.ontology)
            firsts.append(len(terms))
            terms += ["", *(concept.terms if concept else ())]  # so that no target has none
        return np.stack([_plain_vector(term) for term in terms]), firsts

    def _misplaced(self, organ_id: str) -> np.ndarray:
        ontology = self._linker.ontology
        organ = ontology.concepts.get((Kind.ANATOMY, organ_id))
        if not organ:
            return np.zeros(len(self._clusters))
        fitting = [
            [home in ontology.above(organ) or organ in ontology.above(home) for home in homes] for homes in self._homes
        ]
        return np.array([bool(fits) and not any(fits) for fits in fitting], float)

    def _by_cluster(self, cluster_ids: pd.Series) -> np.ndarray:
        return cluster_ids.value_counts().reindex(list(self._column_of), fill_value=0).to_numpy(float)

    def _known_spellings(self) -> tuple[list[str], list[int]]:
        """Those of all the clusters in one list, and where each cluster's start."""
        in_use = defaultdict(list)
        for cluster_id, bare in self._snapshot.members[["cluster", "bare"]].to_numpy():
            in_use[cluster_id].append(bare)
        in_use.pop(UNCLASSIFIED, None)
        spellings: list[str] = []
        firsts = []
        for cluster in self._clusters:
            firsts.append(len(spellings))
            terms = [cluster.name, *self._linker.ontology.terms_of(cluster), *in_use[cluster.id]]
            spellings += {term.lower() for term in terms}
        return spellings, firsts


def _plain_vector(words: str) -> np.ndarray:
    """Of length 1, or 0 if the pretrained encoder knows none of the words."""
    vector = shipped_vectors().meanings.of_phrase(words)
    return vector / (np.linalg.norm(vector) or 1)
