"""Cluster phrases by meaning around the ontology's disorders, and rank what is worth a doctor's time."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from hilum.ontology import Kind, Ontology
from hilum.ontology.changes import UNCLASSIFIED

Vectors = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Vectors]

OFFERS = 3
_SPELLING_WEIGHT = 0.35
_SITE_WEIGHT = 0.25
_FITS_FROM = 0.62  # the likeness from which a phrase fits a cluster
_STRAY_FROM = 0.15  # how much nearer to another cluster a member must be to be called far from its own
_MENTIONS_A_SUBJECT = 4  # that count as much, in the order of the queue


def cluster_phrases(
    members: pd.DataFrame,
    sites: pd.DataFrame,
    ontology: Ontology,
    embed: Embed,
    *,
    closed: Collection[str] = (),
    rejected: Collection[tuple[str, str]] = (),
) -> pd.DataFrame:
    """The members, the most pressing first, with four more columns.

    Those are `likeness` to the rest of its cluster; `offers`, the other clusters that it is nearest to; `group`, which
    names the new cluster of an unknown phrase that fits none; and `needs_review`.

    `sites` counts each member's mentions by anatomical site, row for row. No phrase is offered to a `closed` cluster,
    or to one for which the (cluster, phrase) has been `rejected`.
    """
    if members.empty:
        return members.assign(likeness=0.0, offers=None, group="", needs_review=False)
    anchors = _anchors(members, ontology, closed)
    clusters = anchors["cluster"].unique().tolist()
    phrases = members["phrase"].tolist()
    homes = members["cluster"].to_numpy(object)
    likeness = _likeness_to_clusters(members, anchors, embed)  # [member, cluster]
    likeness = likeness + _SITE_WEIGHT * _likeness_of_sites(members, sites, clusters, ontology)

    is_home = homes[:, None] == np.asarray(clusters, object)
    to_home = np.fmax.reduce(np.where(is_home, likeness, np.nan), axis=1)
    to_others = np.where(is_home, -np.inf, np.nan_to_num(likeness, nan=-np.inf))
    for cluster, phrase in rejected:
        to_others[np.ix_(np.isin(phrases, [phrase]), np.isin(clusters, [cluster]))] = -np.inf
    nearest_first = np.argsort(-to_others, axis=1, kind="stable")[:, :OFFERS]
    offers = [tuple(clusters[column] for column in row) for row in nearest_first]
    to_nearest = to_others.max(1)

    is_unknown = homes == UNCLASSIFIED
    is_related = [_are_related(ontology, home, offered[0]) for home, offered in zip(homes, offers, strict=True)]
    straying = np.where(is_related, 0, np.nan_to_num(to_nearest - to_home))
    needs_review = is_unknown | (straying > _STRAY_FROM)
    table = members.assign(likeness=to_home.clip(0, 1), offers=pd.Series(offers), group="", needs_review=needs_review)
    fits_none = np.flatnonzero(is_unknown & (to_nearest < _FITS_FROM)).tolist()
    if fits_none:
        table.loc[fits_none, "group"] = _new_groups([phrases[row] for row in fits_none], embed)

    frequency = np.log1p(members["subjects"] + members["mentions"] / _MENTIONS_A_SUBJECT).to_numpy()
    urgency = frequency * np.where(is_unknown, 1, straying.clip(0))
    return table.iloc[np.argsort(-urgency, kind="stable")].reset_index(drop=True)


def _anchors(members: pd.DataFrame, ontology: Ontology, closed: Collection[str]) -> pd.DataFrame:
    """What each cluster is known by: its name, its terms and its members."""
    known = [
        (disorder.id, term.lower())
        for disorder in ontology.of_kind(Kind.DISORDER)
        for term in (disorder.name, *ontology.terms_of(disorder))
    ]
    anchors = pd.concat([pd.DataFrame(known, columns=["cluster", "phrase"]), members[["cluster", "phrase"]]])
    is_usable = ~anchors["cluster"].isin([UNCLASSIFIED, *closed])
    return anchors[is_usable].drop_duplicates().sort_values(["cluster", "phrase"])


def _likeness_to_clusters(members: pd.DataFrame, anchors: pd.DataFrame, embed: Embed) -> Vectors:
    """Each member's likeness to the nearest anchor of each cluster. A member is no evidence for its own place."""
    likeness = _likeness(members["phrase"].tolist(), anchors["phrase"].tolist(), embed)
    itself = members.assign(row=range(len(members))).merge(anchors.assign(column=range(len(anchors))))
    likeness[itself["row"], itself["column"]] = np.nan
    first_anchors = np.flatnonzero(~anchors["cluster"].duplicated())
    return np.asarray(np.fmax.reduceat(likeness, first_anchors, axis=1))


def _likeness(phrases: Sequence[str], others: Sequence[str], embed: Embed) -> Vectors:
    """The cosine of the BERT's vectors, with a little weight on spelling, which says much in medical words."""
    vectors = embed([*phrases, *others])
    meaning = vectors[: len(phrases)] @ vectors[len(phrases) :].T
    spelling = process.cdist(phrases, others, scorer=fuzz.token_sort_ratio, dtype=np.float32) / 100
    return np.asarray((1 - _SPELLING_WEIGHT) * meaning + _SPELLING_WEIGHT * spelling, np.float32)


def _likeness_of_sites(members: pd.DataFrame, sites: pd.DataFrame, clusters: list[str], ontology: Ontology) -> Vectors:
    """How alike the sites are at which each phrase, and each cluster, is seen."""
    of_clusters = sites.groupby(members["cluster"]).sum().reindex(clusters, fill_value=0)
    for cluster in clusters:  # one that the reports do not show yet still has its usual site
        usual = [site.id for site in ontology.homes(ontology.concepts[Kind.DISORDER, cluster])]
        of_clusters.loc[[cluster], of_clusters.columns.isin(usual)] += 1
    return _unit_vectors(sites) @ _unit_vectors(of_clusters).T


def _unit_vectors(counts: pd.DataFrame) -> Vectors:
    roots = np.sqrt(counts.to_numpy(np.float32))
    return np.asarray(roots / np.linalg.norm(roots, axis=1, keepdims=True).clip(1e-9), np.float32)


def _are_related(ontology: Ontology, first_id: str, second_id: str) -> bool:
    """Whether one is above the other, or they share a parent: such clusters are alike by design."""
    first = ontology.concepts[Kind.DISORDER, first_id]
    second = ontology.concepts[Kind.DISORDER, second_id]
    are_siblings = not set(first.parents).isdisjoint(second.parents)
    return are_siblings or first in ontology.above(second) or second in ontology.above(first)


def _new_groups(phrases: list[str], embed: Embed) -> list[str]:
    """Group phrases that fit no cluster. They come commonest first, and the first of each group names it."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(phrases) < 2:
        return phrases
    distances = (1 - _likeness(phrases, phrases, embed)).clip(0)[np.triu_indices(len(phrases), 1)]
    groups = fcluster(linkage(distances, "average"), 1 - _FITS_FROM, "distance")
    names: dict[int, str] = {}
    return [names.setdefault(group, phrase) for group, phrase in zip(groups, phrases, strict=True)]
