"""Cross-validation: link each phrase with vectors and a dictionary that were both made without it."""

import copy
import random
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hilum.findings.learnt_links import compose_target, concept_of, is_guessable
from hilum.findings.training.examples import Example
from hilum.findings.training.fitting import Trainer
from hilum.ontology import Linker, Ontology
from hilum.ontology.vectors import PhraseVectors, Wording, words_of

FOLDS = 5
PRECISION = 0.95
_NEVER = 2.0  # a threshold that no cosine reaches


class Trial(NamedTuple):
    example: Example
    target: str | None  # the nearest, or None if that forms no disorder at the phrase's site
    similarity: float
    is_right: bool  # the link is the phrase's own disorder, or one above it
    sets_threshold: bool  # half do, and the others measure it


def cross_validate(trainer: Trainer, folds: Iterable[int] = range(FOLDS)) -> list[Trial]:
    """A trial for each held-out phrase that the dictionary would leave to the vectors."""
    material = trainer.material
    rng = random.Random(trainer.recipe.seed)
    parts = {example: _part_of(example, material.linker) for example in material.examples}
    trials = []
    for fold in folds:
        held_out = [example for example, part in parts.items() if part % FOLDS == fold]
        vectors = PhraseVectors(trainer.fit([example for example, part in parts.items() if part % FOLDS != fold]))
        linker = Linker(_without(material.linker.ontology, {example.phrase for example in held_out}))
        for example in held_out:
            setting = material.settings[material.draw_setting(example, rng)]
            if is_guessable(linker, example.phrase):
                wording = _in_place_of(setting, example.phrase)
                trials.append(_try(example, wording, vectors, linker, sets_threshold=parts[example] < FOLDS))
    return trials


def choose_threshold(trials: Sequence[Trial]) -> float:
    """The lowest at which the links are precise enough, among the trials that set it."""
    links = [trial for trial in trials if trial.sets_threshold and trial.target]
    for threshold in sorted({trial.similarity for trial in links}):
        outcomes = [trial.is_right for trial in links if trial.similarity >= threshold]
        if sum(outcomes) >= PRECISION * len(outcomes):
            return threshold
    return _NEVER


def summary(trials: Sequence[Trial], threshold: float) -> str:
    """Of the trials that had no part in setting the threshold."""
    tests = [trial for trial in trials if not trial.sets_threshold]
    links = [trial for trial in tests if trial.target and trial.similarity >= threshold]
    right = sum(trial.is_right for trial in links)
    synonyms = sum(trial.example.target is not None for trial in tests)
    lines = [
        f"threshold {threshold:.3f}",
        f"precision {right / max(len(links), 1):.3f} ({right} of {len(links)} links)",
        f"recall {right / max(synonyms, 1):.3f} ({right} of {synonyms} synonyms)",
    ]
    for source in sorted({trial.example.source for trial in tests}):
        wrong = sum(trial.example.source == source and not trial.is_right for trial in links)
        tried = sum(trial.example.source == source for trial in tests)
        lines.append(f"wrongly linked, {source}: {wrong} of {tried}")
    return "\n".join(lines)


def _part_of(example: Example, linker: Linker) -> int:
    """Inflections and reorderings of a phrase share a part. Each fold has two parts."""
    stems = " ".join(sorted(linker.lexicon.stems(example.phrase)))
    return zlib.crc32(stems.encode()) % (2 * FOLDS)


def _without(ontology: Ontology, terms: set[str]) -> Ontology:
    concepts = copy.deepcopy(list(ontology.concepts.values()))
    for concept in concepts:
        if concept.is_head:
            concept.terms = [term for term in concept.terms if term.lower() not in terms]
    return Ontology(concepts)


def _in_place_of(setting: Wording, phrase: str) -> Wording:
    replaced = words_of(setting.feature)
    other_words = [word for word in words_of(setting.sentence) if word not in replaced]
    return Wording(phrase, setting.context, " ".join(other_words))


def _try(example: Example, wording: Wording, vectors: PhraseVectors, linker: Linker, *, sets_threshold: bool) -> Trial:
    target, similarity = vectors.nearest(wording)
    _, context = linker.read(wording.feature, wording.context)
    link = compose_target(target, context, linker)
    if not link:
        return Trial(example, None, similarity, False, sets_threshold)
    truth = concept_of(example.target, linker.ontology) if example.target else None
    true_disorders = linker.compose(frozenset([truth]), context | set(truth.implies)).disorders if truth else ()
    is_right = linker.ontology.above(*true_disorders).issuperset(link.disorders)
    return Trial(example, target, similarity, is_right, sets_threshold)
