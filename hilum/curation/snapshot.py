"""A workspace's findings under one ontology, named as phrases."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.curation.mining import Namer, mine_phrases
from hilum.kg import Tables
from hilum.labeling.subjects import subject_keys
from hilum.labeling.tables import HAS_REPORT, INSTANCE_OF, LOCATED_AT, STATES, WORDING
from hilum.workspace import Storage

_MENTIONS_TRIED_AN_EXAMPLE = 50  # since many have the same sentence


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    reports: pd.DataFrame
    tables: Tables
    mentions: pd.DataFrame  # a row for each finding in each of its clusters, with its `phrase`
    members: pd.DataFrame  # cluster, phrase, mentions and subjects; the commonest first
    sites: pd.DataFrame  # cluster, phrase, site and mentions

    @classmethod
    def take(cls, storage: Storage, namer: Namer) -> "Snapshot":
        with storage.locked_index() as index:
            tables = index.tables(parts=["Finding", WORDING, STATES, INSTANCE_OF, LOCATED_AT])
        mentions, members = mine_phrases(_mentions(tables), namer, index.site.linker)
        located = mentions[["id", "cluster", "phrase"]].merge(
            tables[LOCATED_AT].rename_columns(["id", "site"]).to_pandas()
        )
        sites = located.groupby(["cluster", "phrase", "site"]).size().reset_index(name="mentions")
        return cls(reports=index.reports, tables=tables, mentions=mentions, members=members, sites=sites)

    def examples(self, cluster: str, phrase: str, most: int = 5) -> pd.DataFrame:
        """Different sentences that hold the phrase, affirmed ones first: sentence, text, certainty and report."""
        mentions = self.mentions[(self.mentions["cluster"] == cluster) & (self.mentions["phrase"] == phrase)]
        mentions = mentions.sort_values("certainty", key=lambda certainty: certainty == "absent", kind="stable")
        mentions = mentions.head(_MENTIONS_TRIED_AN_EXAMPLE * most)
        findings = self.tables["Finding"].select(["sentence", "text", "certainty"]).take(mentions["row"].to_numpy())
        examples: pd.DataFrame = findings.to_pandas().assign(report=mentions["report"].to_numpy())
        return examples.drop_duplicates("sentence").head(most)

    def sites_of(self, cluster: str, phrases: Iterable[str]) -> list[str]:
        """The commonest first."""
        sites = self.sites[(self.sites["cluster"] == cluster) & self.sites["phrase"].isin(list(phrases))]
        return list(sites.groupby("site")["mentions"].sum().sort_values(ascending=False).index)

    def site_counts(self) -> pd.DataFrame:
        """Row for row with the members, their mentions at each site."""
        keys = ["cluster", "phrase"]
        counts = self.sites.pivot(index=keys, columns="site", values="mentions")
        return counts.reindex(pd.MultiIndex.from_frame(self.members[keys])).fillna(0).reset_index(drop=True)


def _mentions(tables: Tables) -> pd.DataFrame:
    findings = tables[WORDING].append_column("certainty", tables["Finding"]["certainty"])
    findings = findings.append_column("report", tables[STATES]["source"])
    findings = findings.append_column("row", [np.arange(len(findings))])
    patients = tables[HAS_REPORT].rename_columns(["subject", "report"])
    clusters = tables[INSTANCE_OF].select(["source", "target"]).rename_columns(["id", "cluster"])
    mentions: pd.DataFrame = findings.join(patients, "report").join(clusters, "id").sort_by("row").to_pandas()
    return mentions.assign(subject=subject_keys(mentions["report"], mentions["subject"]))
