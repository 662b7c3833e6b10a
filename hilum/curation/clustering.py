"""Which clusters an unknown phrase may belong to. The learnt linker proposes, and the site's own reports weigh in."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from hilum.curation.mining import context_of
from hilum.curation.snapshot import Snapshot
from hilum.findings.learnt_links import compose_target
from hilum.ontology import Concept, Kind, Linker
from hilum.ontology.changes import UNCLASSIFIED
from hilum.ontology.vectors import Wording, shipped_vectors

MOST_OFFERS = 3
_WORDINGS_A_PHRASE = 8  # whose similarities are averaged
_TARGETS_TRIED = 30  # the nearest features and disorders, of which some form nothing at the phrase's site


class Evidence(NamedTuple):
    """For a phrase's place in one cluster."""

    meaning: float  # the learnt linker's cosine
    spelling: float  # from 0 to 1, to the nearest of the cluster's terms and phrases
    site: float  # the share of the cluster's mentions that are at the phrase's organ
    misplaced: float  # 1 if the disorder cannot lie at that organ
    company: float  # the share of the phrase's reports that also state the cluster, beyond the share of all reports
    commonness: float  # the logarithm of the cluster's mentions


_WEIGHTS = Evidence(meaning=1.0, spelling=0.3, site=0.15, misplaced=-0.2, company=0.2, commonness=0.01)
_LEAST_SCORE = 0.6  # below which an offer is more often nonsense than not
_FURTHEST_BEHIND = 0.4  # the best offer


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
        self._spellings, self._first_spellings = self._known_spellings()
        self._homes = [linker.ontology.homes(cluster) for cluster in clusters]

    def offers(self, mentions: pd.DataFrame, rejected: Collection[str] = ()) -> list[Offer]:
        """For the mentions of one phrase, the best first. There are none sooner than bad ones."""
        scores = self.evidence(mentions) @ np.array(_WEIGHTS)
        ranked = [
            Offer(self._clusters[column].id, float(scores[column])) for column in np.argsort(-scores, stable=True)
        ]
        ranked = [offer for offer in ranked if offer.cluster not in rejected]
        least = max(_LEAST_SCORE, ranked[0].score - _FURTHEST_BEHIND)
        return [offer for offer in ranked[:MOST_OFFERS] if offer.score >= least]

    def evidence(self, mentions: pd.DataFrame) -> np.ndarray:
        """[cluster, kind of evidence]"""
        organ = mentions["organ"].iloc[0]
        stated_in = mentions.loc[mentions["certainty"] != "absent", "report"].unique()
        company = self._by_cluster(self._stated.loc[self._stated["report"].isin(stated_in), "cluster"])
        spellings = process.cdist([mentions["bare"].iloc[0]], self._spellings, scorer=fuzz.token_sort_ratio)[0]
        columns = {
            "meaning": self._meaning(mentions),
            "spelling": np.maximum.reduceat(spellings, self._first_spellings) / 100,
            "site": self._at_organ.get(organ, 0) / (self._mentions + 1),
            "misplaced": self._misplaced(organ),
            "company": (company / (len(stated_in) + 1) - self._usual_company).clip(0),
            "commonness": np.log1p(self._mentions),
        }
        return np.column_stack([columns[name] for name in Evidence._fields])

    def _meaning(self, mentions: pd.DataFrame) -> np.ndarray:
        """A feature counts for the disorder that it would form with the phrase's sites and adjectives."""
        vectors = shipped_vectors()
        spread = mentions.iloc[:: max(1, len(mentions) // _WORDINGS_A_PHRASE)].head(_WORDINGS_A_PHRASE)
        wordings = self._snapshot.with_sentences(spread)[["feature", "context", "sentence"]].to_numpy()
        total = np.zeros(len(self._clusters))
        for feature, joined, sentence in wordings:
            similarities = vectors.similarities(Wording(feature, context_of(joined), sentence))
            _, context = self._linker.read(feature, context_of(joined))
            nearest = np.zeros(len(self._clusters))
            for row in np.argsort(similarities)[-_TARGETS_TRIED:]:
                link = compose_target(vectors.targets[row], context, self._linker)
                link = link and self._linker.reviewed(link, "", ())  # which follows a merge
                for disorder in link.disorders if link else ():
                    if disorder.id in self._column_of:
                        nearest[self._column_of[disorder.id]] = max(similarities[row], 0)
            total += nearest
        return total / len(wordings)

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
