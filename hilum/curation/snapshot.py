"""A workspace's findings under one ontology, named as phrases."""

from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from hilum.curation.mining import members_of, mentions_of
from hilum.kg import Tables
from hilum.labeling.subjects import subject_keys
from hilum.labeling.tables import HAS_REPORT, INSTANCE_OF, LOCATED_AT, STATES, WORDING
from hilum.ontology import Linker
from hilum.workspace import Storage
from hilum.workspace.touched_reports import is_among

_MENTIONS_TRIED_AN_EXAMPLE = 50  # since many have the same sentence


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    reports: pd.DataFrame
    tables: Tables
    mentions: pd.DataFrame  # as `mentions_of` gives them, with their `subject`
    members: pd.DataFrame  # as `members_of` gives them

    @classmethod
    def take(cls, storage: Storage, linker: Linker) -> "Snapshot":
        """The `linker` names the phrases."""
        with storage.locked_index() as index:
            tables = index.tables(parts=["Finding", WORDING, STATES, INSTANCE_OF, LOCATED_AT])
        mentions = mentions_of(tables, linker)
        patients = tables[HAS_REPORT].to_pandas().set_index("target")["source"]
        mentions["subject"] = subject_keys(mentions["report"], mentions["report"].map(patients))
        return cls(reports=index.reports, tables=tables, mentions=mentions, members=members_of(mentions))

    def mentions_with(self, cluster: str, phrases: Collection[str]) -> pd.DataFrame:
        return self.mentions[(self.mentions["cluster"] == cluster) & self.mentions["phrase"].isin(phrases)]

    def phrases_in(self, cluster: str) -> list[str]:
        """The commonest first."""
        return self.members.loc[self.members["cluster"] == cluster, "phrase"].tolist()

    def examples(self, cluster: str, phrases: Collection[str], most: int, hidden: Collection[str] = ()) -> pd.DataFrame:
        """Different sentences, of each phrase in turn and affirmed ones first: sentence, text, certainty and report.

        None is from a `hidden` report.
        """
        mentions = self.mentions_with(cluster, phrases)
        mentions = mentions[~mentions["report"].isin(hidden)]
        mentions = mentions.sort_values("certainty", key=lambda certainty: certainty == "absent", kind="stable")
        mentions = mentions.groupby("phrase").head(_MENTIONS_TRIED_AN_EXAMPLE * most)
        examples = self.with_sentences(mentions).drop_duplicates("sentence")
        return examples.iloc[examples.groupby("phrase").cumcount().argsort(kind="stable")].head(most)

    def with_sentences(self, mentions: pd.DataFrame) -> pd.DataFrame:
        """With two more columns: the `sentence`, and the finding's `text` in it."""
        rows = pa.array(mentions["row"].to_numpy(), pa.int64())
        findings = self.tables["Finding"].select(["sentence", "text"]).take(rows).to_pandas()
        return mentions.assign(sentence=findings["sentence"].array, text=findings["text"].array)

    def sites_of(self, cluster: str, phrases: Collection[str]) -> list[str]:
        """The commonest first."""
        located = self.tables[LOCATED_AT]
        sites = located.filter(is_among(located["source"], self.mentions_with(cluster, phrases)["id"].tolist()))
        return list(sites["target"].to_pandas().value_counts().index)
