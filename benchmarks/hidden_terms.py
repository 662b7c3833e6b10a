"""Hide terms for findings from a workspace's lexicon, and from the training of its learnt links."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

import hilum
from hilum.extraction.training.corpus import read_corpus
from hilum.findings.training.examples import Material
from hilum.findings.training.fitting import Recipe, Trainer
from hilum.ontology import Concept, Linker, iri, vectors
from hilum.ontology.changes import UNCLASSIFIED
from hilum.ontology.words import spelling

PARTS = 5  # of the terms; each draw hides one
SHIPPED_WEIGHTS = vectors.WEIGHTS


@dataclass(frozen=True, kw_only=True)
class Term:
    """A term that is a finding's whole feature, with its inflections."""

    stems: frozenset[str]
    entries: list[tuple[Concept, str]]  # each concept that has it, and its spelling there
    mentions: pd.DataFrame


def fifths_of_the_terms(site: hilum.Workspace, seed: int) -> list[list[Term]]:
    """Of those that the workspace's reports use."""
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
    terms = [Term(stems=stems, entries=entries[stems], mentions=by_stems[stems]) for stems in in_use]
    random.Random(seed).shuffle(terms)
    return [terms[part::PARTS] for part in range(PARTS)]


def make_trainer(linker: Linker) -> Trainer:
    """As for the shipped vectors. The pretrained word meanings are theirs, since no term has a part in those."""
    shipped = vectors.Weights.load(SHIPPED_WEIGHTS)
    return Trainer(Material(linker, read_corpus("train")), shipped.meanings, Recipe())


def train_without(terms: list[Term], trainer: Trainer, output: Path) -> None:
    stems = trainer.material.linker.lexicon.stems
    hidden = {term.stems for term in terms}
    examples = [example for example in trainer.material.examples if stems(example.phrase) not in hidden]
    weights = trainer.fit(examples, vectors.Weights.load(SHIPPED_WEIGHTS).threshold)
    kept = [[term for term in joined.split("\t") if stems(term) not in hidden] for joined in weights.terms]
    replace(weights, terms=["\t".join(each) for each in kept]).save(output)


def hide(terms: list[Term], site: hilum.Workspace, weights: Path) -> None:
    """From now on, this process links with these weights, and the workspace lacks these terms."""
    vectors.WEIGHTS = weights
    vectors.shipped_vectors.cache_clear()
    (site.path / "ontology" / "hidden.ttl").write_text("".join(map(_turtle_that_hides, terms)))


def _turtle_that_hides(term: Term) -> str:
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
