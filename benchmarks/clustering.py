"""The clustering figures of docs/accuracy.md.

python benchmarks/clustering.py OPENI

Hides a random fifth of the lexicon's terms for findings that occur in the reports, and asks where they are offered.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from openi import HELP, SECTIONS, read_openi

import hilum
from hilum.curation import Curation
from hilum.ontology import Concept, iri
from hilum.ontology.changes import UNCLASSIFIED
from hilum.ontology.words import spelling

PARTS = 5  # of the terms; each draw hides one


@dataclass(frozen=True, kw_only=True)
class Term:
    """A term that is a finding's whole feature, with its inflections."""

    entries: list[tuple[Concept, str]]  # each concept that has it, and its spelling there
    mentions: pd.DataFrame


def terms_in_use(site: hilum.Workspace) -> list[Term]:
    """In the order of their stems."""
    linker = site.storage.site_ontology().linker
    entries = defaultdict(list)
    for concept in linker.ontology.concepts.values():
        # "Normal" and "disease" name no cluster of their own.
        if concept.is_head and not linker.ontology.has_flag(concept, "needsContext"):
            for text in concept.terms:
                entries[linker.lexicon.stems(text)].append((concept, text))
    mentions = site.curation.snapshot().mentions
    classified = mentions[mentions["cluster"] != UNCLASSIFIED]
    by_stems = dict(list(classified.groupby(classified["feature"].map(linker.lexicon.stems), sort=False)))
    in_use = sorted(by_stems.keys() & entries.keys(), key=sorted)
    return [Term(entries=entries[stems], mentions=by_stems[stems]) for stems in in_use]


def turtle_that_hides(term: Term) -> str:
    distinct_entries = {(concept, spelling(text)): (concept, text) for concept, text in term.entries}
    lines = []
    for concept, text in distinct_entries.values():
        subject = iri(concept.kind, concept.id).n3()
        if text == concept.name and not concept.patterns:
            lines.append(f'{subject} <http://www.w3.org/2004/02/skos/core#prefLabel> "{concept.name}" ;')
            lines.append("  <urn:hilum:schema:nameIsNoTerm> true .")
        else:
            lines.append(f'{subject} <urn:hilum:schema:notLabel> "{text}" .')
    return "\n".join(lines) + "\n"


def outcome(curation: Curation, members: pd.DataFrame, term: Term) -> str:
    """What became of a hidden term's mentions in the cluster where most of them were."""
    cluster = term.mentions["cluster"].mode()[0]
    before = term.mentions.loc[term.mentions["cluster"] == cluster, ["report", "feature"]]
    after = curation.snapshot().mentions.merge(before).merge(members, on=["cluster", "phrase"])
    if (after["cluster"] == cluster).mean() >= 0.5:
        return "still in its cluster, by its other words"
    offers = after["offers"].mode()[0] if len(after) else ()
    if cluster in offers:
        return "offered first" if cluster == offers[0] else "offered second or third"
    suggested = set(curation.suggestions(cluster)["phrase"]) & set(term.mentions["feature"].str.lower())
    return "suggested by lexicon growth" if suggested else "missed"


def count_outcomes(site: hilum.Workspace, draws: int) -> Counter[str]:
    terms = terms_in_use(site)
    shuffled = random.Random(0).sample(terms, len(terms))
    outcomes = Counter()
    for draw in range(draws):
        hidden = shuffled[draw::PARTS]
        turtle = "".join(turtle_that_hides(term) for term in hidden)
        (site.path / "ontology" / "hidden.ttl").write_text(turtle)
        members = site.curation.members()
        outcomes.update(outcome(site.curation, members, term) for term in hidden)
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument("--draws", type=int, default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = hilum.Workspace.init(folder)
        site.add(read_openi(options.openi)[SECTIONS], own_patients=True)
        members = site.curation.members()
        sizes = members[members["cluster"] != UNCLASSIFIED].groupby("cluster").size()
        print(f"{len(sizes)} clusters, {(sizes > 1).sum()} of them with two or more phrases")
        outcomes = count_outcomes(site, options.draws)
    for name, count in outcomes.most_common():
        print(f"{name}: {count} of {outcomes.total()} ({count / outcomes.total():.0%})")


if __name__ == "__main__":
    main()
