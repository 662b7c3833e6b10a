"""The phrases to learn from, and the corpus's sentences to set them in."""

import random
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from hilum.extraction import Extraction
from hilum.findings.learnt_links import is_unknown, target_of
from hilum.findings.mentions import mentions_in
from hilum.ontology import Concept, Kind, Linker, Ontology
from hilum.ontology.vectors import Wording, words_of

_PHRASES = Path(__file__).with_name("phrases")
_LINKABLE_ROOTS = ("abnormality", "device", "technical_fault")
_NEVER_LINKED = ("denies", "explainsAway", "needsContext")


class Example(NamedTuple):
    phrase: str
    target: str | None  # None if it must not be linked
    source: str


class Material:
    """The examples, and `settings`: the corpus's features in their sentences."""

    def __init__(self, linker: Linker, corpus: Sequence[Extraction]) -> None:
        self.linker = linker
        self.settings: list[Wording] = []
        self._settings_by_target: dict[str, list[int]] = defaultdict(list)
        self._settings_by_phrase: dict[str, list[int]] = defaultdict(list)  # of phrases that no term fits
        for sentence in corpus:
            for mention in mentions_in(sentence, linker):
                self._add_setting(Wording(mention.feature, mention.phrases, sentence.text))
        self.examples = self._examples(corpus)

    def draw_setting(self, example: Example, rng: random.Random) -> int:
        """One in which the phrase stands, else one in which a synonym does, else any."""
        fitting = self._settings_by_phrase.get(example.phrase) or self._settings_by_target.get(example.target or "")
        return rng.choice(fitting or range(len(self.settings)))

    def _add_setting(self, wording: Wording) -> None:
        heads, _ = self.linker.read(wording.feature, wording.context)
        for head in heads:
            self._settings_by_target[target_of(head)].append(len(self.settings))
        if not heads:
            self._settings_by_phrase[wording.feature.lower()].append(len(self.settings))
        self.settings.append(wording)

    def _examples(self, corpus: Sequence[Extraction]) -> list[Example]:
        """Where sources disagree on a phrase, the first is right."""
        ontology = self.linker.ontology
        examples = {example.phrase: example for example in _terms(ontology)}
        # A word of a term may name the finding by itself, so it is no ordinary word.
        term_words = {word for example in examples.values() if example.target for word in words_of(example.phrase)}
        corpus_words = {word for sentence in corpus for word in words_of(sentence.text)}
        others = [
            *_written_synonyms(ontology),
            *(Example(phrase, None, "names, drugs, tests and lookalikes") for phrase in _written_negatives()),
            *(Example(phrase, None, "the corpus's other features") for phrase in self._settings_by_phrase),
            *(Example(word, None, "the corpus's other words") for word in sorted(corpus_words - term_words)),
        ]
        for example in others:
            if is_unknown(self.linker, example.phrase):
                examples.setdefault(example.phrase, example)
        return list(examples.values())


def is_linkable(concept: Concept, ontology: Ontology) -> bool:
    """Whether it names something that is there, and is no word of normality, mimic, pronoun or vague word."""
    if not concept.is_head or any(ontology.has_flag(concept, flag) for flag in _NEVER_LINKED):
        return False
    roots = [ontology.concepts[Kind.DISORDER, root] for root in _LINKABLE_ROOTS]
    return concept.kind is Kind.FEATURE or any(ontology.is_below(concept, root) for root in roots)


def _terms(ontology: Ontology) -> Iterable[Example]:
    """Without those that name several findings."""
    concepts_by_term: dict[str, set[Concept]] = defaultdict(set)
    for concept in ontology.concepts.values():
        for term in concept.terms:
            concepts_by_term[term.lower()].add(concept)
    for term, concepts in sorted(concepts_by_term.items()):
        heads = [concept for concept in concepts if concept.is_head]
        if not heads:
            yield Example(term, None, "sites and adjectives")
        elif not all(is_linkable(head, ontology) for head in heads):
            yield Example(term, None, "normality, mimics and vague terms")
        elif len(heads) == 1:
            yield Example(term, target_of(heads[0]), "synonyms")


def _written_synonyms(ontology: Ontology) -> Iterable[Example]:
    written = tomllib.loads((_PHRASES / "synonyms.toml").read_text(encoding="utf-8"))
    for kind, phrases_by_id in written.items():
        for id_, phrases in phrases_by_id.items():
            target = target_of(ontology.concepts[Kind(kind), id_])
            yield from (Example(phrase.lower(), target, "synonyms") for phrase in phrases)


def _written_negatives() -> list[str]:
    lines = (_PHRASES / "negatives.txt").read_text(encoding="utf-8").lower().splitlines()
    return [phrase.strip() for line in lines if line and not line.startswith("#") for phrase in line.split(",")]
