"""Cluster phrases by meaning around the ontology's disorders, and rank what is worth a doctor's time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from hilum.ontology import Kind, Ontology
from hilum.ontology.changes import UNCLASSIFIED

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

OFFERS = 3
_SPELLING_WEIGHT, _SITE_WEIGHT = 0.35, 0.25
_FITS_FROM = 0.62  # the likeness from which a phrase fits a cluster
_STRAY_FROM = 0.15  # how much nearer to another cluster a member must be to be called far from its own


@dataclass(frozen=True, slots=True)
class Clustering:
    """`members` has a row a phrase, the most pressing first. To those of the mined members it adds:

    `likeness` to the rest of its cluster; `offers`, the other clusters that it is nearest to; `group`, which
    names the new cluster of an unknown phrase that fits none; and `needs_review`.
    """

    members: pd.DataFrame


def cluster_phrases(
    members: pd.DataFrame,
    sites: pd.DataFrame,
    ontology: Ontology,
    embed: Embed,
    *,
    closed: Collection[str] = (),
    rejected: Collection[tuple[str, str]] = (),
) -> Clustering:
    """`sites` counts each member's mentions by anatomical site, row for row.

    No phrase is offered to a `closed` cluster, or to one for which the (cluster, phrase) has been `rejected`.
    """
    if members.empty:
        return Clustering(members.assign(likeness=0.0, offers=None, group="", needs_review=False))
    anchors = _anchors(members, ontology, closed)
    clusters = anchors["cluster"].unique().tolist()
    phrases, own = members["phrase"].tolist(), members["cluster"].to_numpy(object)
    likeness = _likeness(phrases, anchors["phrase"].tolist(), embed)
    # A member is no evidence for its own place.
    itself = members.assign(row=range(len(members))).merge(anchors.assign(column=range(len(anchors))))
    likeness[itself["row"], itself["column"]] = np.nan
    nearest = np.fmax.reduceat(likeness, np.flatnonzero(~anchors["cluster"].duplicated()), axis=1)
    nearest = nearest + _SITE_WEIGHT * _same_sites(members, sites, clusters, ontology)
    is_own = own[:, None] == np.asarray(clusters, object)
    to_own = np.fmax.reduce(np.where(is_own, nearest, np.nan), axis=1)
    others = np.where(is_own, -np.inf, np.nan_to_num(nearest, nan=-np.inf))
    for cluster, phrase in rejected:
        others[np.ix_(np.isin(phrases, [phrase]), np.isin(clusters, [cluster]))] = -np.inf

    unknown, best = own == UNCLASSIFIED, others.max(1)
    offers = [tuple(clusters[n] for n in row) for row in np.argsort(-others, axis=1, kind="stable")[:, :OFFERS]]
    related = [_are_related(ontology, cluster, offered[0]) for cluster, offered in zip(own, offers, strict=True)]
    stray = np.where(related, 0, np.nan_to_num(best - to_own))
    table = members.assign(
        likeness=to_own.clip(0, 1), offers=pd.Series(offers), group="", needs_review=unknown | (stray > _STRAY_FROM)
    )
    if homeless := np.flatnonzero(unknown & (best < _FITS_FROM)).tolist():
        table.loc[homeless, "group"] = _new_groups([phrases[row] for row in homeless], embed)
    urgency = np.log1p(members["subjects"] + members["mentions"] / 4) * np.where(unknown, 1, stray.clip(0))
    return Clustering(table.iloc[np.argsort(-urgency.to_numpy(), kind="stable")].reset_index(drop=True))


def _anchors(members: pd.DataFrame, ontology: Ontology, closed: Collection[str]) -> pd.DataFrame:
    """What each cluster is known by: its name, its terms and its members."""
    known = [
        (disorder.id, term.lower())
        for disorder in ontology.of_kind(Kind.DISORDER)
        for term in (disorder.name, *ontology.terms_of(disorder))
    ]
    anchors = pd.concat([pd.DataFrame(known, columns=["cluster", "phrase"]), members[["cluster", "phrase"]]])
    usable = ~anchors["cluster"].isin([UNCLASSIFIED, *closed])
    return anchors[usable].drop_duplicates().sort_values(["cluster", "phrase"])


def _likeness(phrases: Sequence[str], others: Sequence[str], embed: Embed) -> Vectors:
    """The cosine of the BERT's vectors, with a little weight on spelling, which says much in medical words."""
    vectors = embed([*phrases, *others])
    spelling = process.cdist(phrases, others, scorer=fuzz.token_sort_ratio, dtype=np.float32) / 100
    meaning = vectors[: len(phrases)] @ vectors[len(phrases) :].T
    return np.asarray((1 - _SPELLING_WEIGHT) * meaning + _SPELLING_WEIGHT * spelling, np.float32)


def _same_sites(members: pd.DataFrame, sites: pd.DataFrame, clusters: list[str], ontology: Ontology) -> Vectors:
    """How alike the sites are at which each phrase, and each cluster, is seen."""

    def unit(counts: pd.DataFrame) -> Vectors:
        roots = np.sqrt(counts.to_numpy(np.float32))
        return np.asarray(roots / np.linalg.norm(roots, axis=1, keepdims=True).clip(1e-9), np.float32)

    seen = sites.groupby(members["cluster"]).sum().reindex(clusters, fill_value=0)
    for cluster in clusters:  # one that the reports do not show yet still has its home
        homes = [site.id for site in ontology.homes(ontology.concepts[Kind.DISORDER, cluster])]
        seen.loc[[cluster], seen.columns.isin(homes)] += 1
    return unit(sites) @ unit(seen).T


def _are_related(ontology: Ontology, one: str, other: str) -> bool:
    """Whether one is above the other, or they share a parent: such clusters are alike by design."""
    first, second = (ontology.concepts[Kind.DISORDER, id_] for id_ in (one, other))
    return (
        first in ontology.above(second) or second in ontology.above(first) or bool({*first.parents} & {*second.parents})
    )


def _new_groups(phrases: list[str], embed: Embed) -> list[str]:
    """Group phrases that fit no cluster. They come commonest first, and the first of each group names it."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(phrases) < 2:
        return phrases
    distances = (1 - _likeness(phrases, phrases, embed)).clip(0)[np.triu_indices(len(phrases), 1)]
    groups: dict[int, list[str]] = defaultdict(list)
    numbers = fcluster(linkage(distances, "average"), 1 - _FITS_FROM, "distance")
    for number, phrase in zip(numbers, phrases, strict=True):
        groups[number].append(phrase)
    return [groups[number][0] for number in numbers]
