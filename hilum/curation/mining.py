"""Collect the findings of the graph's tables as phrases, each in the cluster that it is linked to."""

import numpy as np
import pandas as pd

from hilum.kg import Tables
from hilum.labeling.tables import INSTANCE_OF, STATES, WORDING
from hilum.ontology import Linker
from hilum.ontology.changes import UNCLASSIFIED
from hilum.ontology.phrases import Phrase

_WORDING = ["feature", "context"]


def mentions_of(tables: Tables, linker: Linker) -> pd.DataFrame:
    """A row for each finding in each of its clusters, with its `phrase` and that phrase's `organ` and `bare` form.

    A finding with a learnt link stays unclassified, and has that link's cluster as its `guess`. `row` is its place
    among the findings.
    """
    findings = tables[WORDING].append_column("certainty", tables["Finding"]["certainty"])
    findings = findings.append_column("report", tables[STATES]["source"])
    findings = findings.append_column("row", [np.arange(len(findings))])
    clusters = tables[INSTANCE_OF].select(["source", "target"]).rename_columns(["id", "cluster"])
    mentions: pd.DataFrame = findings.join(clusters, "id").sort_by("row").to_pandas()
    return _with_guesses(mentions).merge(_named_wordings(mentions, linker), on=_WORDING)


def context_of(joined: str) -> tuple[str, ...]:
    """A mention's `context` as the linker takes it."""
    return tuple(joined.split("\n"))


def members_of(mentions: pd.DataFrame) -> pd.DataFrame:
    """A row for each phrase of each cluster, the commonest first. Its `subjects` are those who do not deny it."""
    affirmed = mentions.assign(subject=mentions["subject"].where(mentions["certainty"] != "absent"))
    members = affirmed.groupby(["cluster", "phrase"]).agg(
        mentions=("phrase", "size"), subjects=("subject", "nunique"), organ=("organ", "first"), bare=("bare", "first")
    )
    return members.sort_values("mentions", ascending=False, kind="stable").reset_index()


def _with_guesses(mentions: pd.DataFrame) -> pd.DataFrame:
    is_unknown = mentions["cluster"] == UNCLASSIFIED
    is_guess = ~is_unknown & mentions["row"].isin(mentions.loc[is_unknown, "row"])
    guesses = mentions[is_guess].groupby("row")["cluster"].first()
    kept = mentions[~is_guess]
    return kept.assign(guess=kept["row"].map(guesses).astype(str).fillna(""))


def _named_wordings(mentions: pd.DataFrame, linker: Linker) -> pd.DataFrame:
    """Plurals and typos of one phrase are one member, under its commonest spelling."""
    uses = mentions.groupby(_WORDING, sort=False).size()
    phrases: dict[tuple[str, str], Phrase] = {}
    uses_of_spelling: dict[Phrase, int] = {}
    for (feature, context), count in zip(uses.index, uses, strict=True):
        heads, _ = linker.read(feature, ())
        if not any(head.refers_to for head in heads):  # "it" is nobody's synonym
            phrase = phrases[feature, context] = linker.phrases.of(feature, context_of(context))
            uses_of_spelling[phrase] = uses_of_spelling.get(phrase, 0) + count

    commonest: dict[tuple[frozenset[str], str | None], Phrase] = {}
    for phrase in sorted(uses_of_spelling, key=lambda phrase: (-uses_of_spelling[phrase], phrase.text)):
        commonest.setdefault((phrase.stems, phrase.organ), phrase)
    rows = []
    for wording, phrase in phrases.items():
        named = commonest[phrase.stems, phrase.organ]
        rows.append((*wording, named.text, named.organ or "", named.bare))
    return pd.DataFrame(rows, columns=[*_WORDING, "phrase", "organ", "bare"], dtype=str)
