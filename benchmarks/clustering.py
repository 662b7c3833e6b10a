"""The clustering figures of docs/accuracy.md.

python benchmarks/clustering.py OPENI

Hides a random fifth of the lexicon's terms for findings that occur in the reports, and asks where they are offered.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd
from openi import HELP, read_openi

import hilum
from hilum.ontology import iri
from hilum.ontology.changes import UNCLASSIFIED
from hilum.ontology.words import spelling
from hilum.workspace import Curation


def terms_in_use(curation: Curation) -> dict[frozenset[str], tuple[pd.DataFrame, list[tuple[object, str]]]]:
    """For each term that is a finding's whole feature, with its inflections: its mentions, and who has it."""
    linker, mentions = curation.workspace.knowledge.linker, curation.snapshot().mined.mentions
    owners: dict[frozenset[str], list[tuple[object, str]]] = {}
    for concept in (concept for concept in linker.ontology.concepts.values() if concept.is_head):
        # "Normal" and "disease" name no cluster of their own.
        for term in () if linker.ontology.has_flag(concept, "needsContext") else concept.terms:
            owners.setdefault(linker.lexicon.stems(term), []).append((concept, term))
    known = mentions[mentions["cluster"] != UNCLASSIFIED]
    grouped = known.groupby(known["feature"].map(linker.lexicon.stems), sort=False)
    return {stems: (own, owners[stems]) for stems, own in grouped if stems in owners}


def hiding(owners: list[tuple[object, str]]) -> str:
    lines = []
    for concept, term in {(concept, " ".join(spelling(term))): (concept, term) for concept, term in owners}.values():
        subject = iri(concept.kind, concept.id).n3()
        if term == concept.name and not concept.patterns:
            lines.append(f'{subject} <http://www.w3.org/2004/02/skos/core#prefLabel> "{concept.name}" ;')
            lines.append("  <urn:hilum:schema:nameIsNoTerm> true .")
        else:
            lines.append(f'{subject} <urn:hilum:schema:notLabel> "{term}" .')
    return "\n".join(lines) + "\n"


def outcome(curation: Curation, members: pd.DataFrame, mentions: pd.DataFrame) -> str:
    """What became of the term's mentions in the cluster where most of them were."""
    cluster, now = mentions["cluster"].mode()[0], curation.snapshot().mined.mentions
    keys = ["report", "feature"]
    found = now.merge(mentions.loc[mentions["cluster"] == cluster, keys]).merge(members, on=["cluster", "phrase"])
    if (found["cluster"] == cluster).mean() >= 0.5:
        return "still in its cluster, by its other words"
    offers = found["offers"].mode()[0] if len(found) else ()
    if cluster in offers:
        return "offered first" if cluster == offers[0] else "offered second or third"
    suggested = set(curation.suggestions(cluster)["phrase"]) & set(mentions["feature"].str.lower())
    return "suggested by lexicon growth" if suggested else "missed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--draws", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = hilum.Workspace.init(folder)
        workspace.add(read_openi(options.openi)[["findings", "impression"]], own_patients=True)
        curation = Curation(workspace)
        sizes = curation.members().query("cluster != @UNCLASSIFIED").groupby("cluster").size()
        print(f"{len(sizes)} clusters, {(sizes > 1).sum()} of them with two or more phrases")
        terms = terms_in_use(curation)
        order = random.Random(0).sample(sorted(terms, key=sorted), len(terms))
        outcomes = Counter()
        for draw in range(options.draws):
            hidden = order[draw::5]
            (workspace.folder.ontology / "hidden.ttl").write_text("".join(hiding(terms[own][1]) for own in hidden))
            members = curation.members()
            outcomes.update(outcome(curation, members, terms[own][0]) for own in hidden)
    for name, count in outcomes.most_common():
        print(f"{name}: {count} of {outcomes.total()} ({count / outcomes.total():.0%})")


if __name__ == "__main__":
    main()
