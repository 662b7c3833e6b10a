"""A finding's side, size and change, from the concepts and the words that describe it."""

from functools import lru_cache

from hilum.ontology import Concept, Kind, Link, Linker, size_in_mm

_KEPT = 100_000


class Attributes:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        self._change = self._ontology.concepts[Kind.MODIFIER, "change"]
        self.paired = self._ontology.concepts[Kind.MODIFIER, "paired"]  # "both", or a plural such as "bases"
        self.of = lru_cache(maxsize=_KEPT)(self._of)
        self.have_flag = lru_cache(maxsize=_KEPT)(self._have_flag)

    def _of(
        self, link: Link, feature: str, phrases: tuple[str, ...], context: frozenset[Concept], is_denied: bool
    ) -> tuple[str | None, float | None, str | None]:
        """The side, the size in millimetres, and the change."""
        side = None if self.have_flag(link.disorders, "hasNoSide") else self.side(context)
        sizes = [size for size in map(size_in_mm, phrases) if size]
        size_mm = max(sizes) if sizes and not self.have_flag(link.disorders, "hasNoSize") else None
        return side, size_mm, self._change_in((feature, *phrases), context, is_denied=is_denied)

    def _have_flag(self, concepts: tuple[Concept, ...], flag: str) -> bool:
        return any(self._ontology.has_flag(concept, flag) for concept in concepts)

    def side(self, context: frozenset[Concept]) -> str | None:
        sides = {concept.id for concept in context & self._linker.sides}
        if len(sides) == 1:
            return sides.pop()
        return "bilateral" if sides or self.paired in context else None

    def is_word_of_change(self, feature: str) -> bool:
        """Whether the extractor took such a word for the finding, as in "the heart is unchanged"."""
        terms = self._linker.lexicon.concepts_in(feature)
        if len(terms) != 1 or len(feature.split()) != 1:
            return False
        return any(self._change in concept.parents for concept in terms[0])

    def _change_in(self, phrases: tuple[str, ...], context: frozenset[Concept], *, is_denied: bool) -> str | None:
        changes = []
        for phrase in phrases:
            for term in self._linker.lexicon.concepts_in(phrase):
                changes += [concept.id for concept in term if concept in context and self._change in concept.parents]
        if not changes:
            return None
        if is_denied:  # "no new effusion" is not new
            return "resolved" if "resolved" in changes else None
        # "Persistent but smaller" is better, and so is what has only nearly resolved.
        moves = [change for change in changes if change != "unchanged"]
        if not moves:
            return "unchanged"
        return "better" if moves[-1] == "resolved" else moves[-1]
