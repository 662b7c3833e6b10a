"""A sentence's spans: those that the network tags, joined with the lexicon's terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hilum.extraction.records import EntityType
from hilum.extraction.traits import traits_of
from hilum.ontology import Linker, Match

_TYPES = list(EntityType)
_FEATURE = EntityType.FEATURE


class Span(NamedTuple):
    first: int  # words into the sentence
    stop: int
    type: EntityType
    from_lexicon: bool = False


def spans_in(tags: list[int], words: list[str], terms: Sequence[Match], linker: Linker) -> list[Span]:
    """The network's spans, and the terms that it missed. It still gives their certainty and relations."""
    tags = tags[: len(words)]
    for n in range(2, len(tags)) if "-" in words else ():  # a word that is broken at the line's end is one feature
        if words[n - 1] == "-" and tags[n] == 1 and tags[n - 1] == 2:
            tags[n] = 2
    spans = _tagged(tags)
    has_feature = 1 in tags or 2 in tags
    for first, stop, type_, only_a_finding in typed_terms(terms, linker):
        own = tags[first:stop]
        # "Calcified" may be an adjective, but not in a sentence that has nothing for it to describe.
        overrules = only_a_finding or (type_ is _FEATURE and not has_feature)
        if not any(own) or (overrules and 1 not in own and 2 not in own):
            rest = (part for span in spans for part in _outside(span, first, stop))
            spans = sorted([Span(first, stop, type_, from_lexicon=True), *rest])
    return spans


def typed_terms(terms: Sequence[Match], linker: Linker) -> Iterator[tuple[int, int, EntityType, bool]]:
    """The place and type of each term that could be an entity, and whether it can only be a finding."""
    for first, stop, concepts in terms:
        traits = traits_of(linker, concepts, stop - first > 1)
        if traits.stands_alone:
            yield first, stop, _FEATURE, traits.only_head
        elif not traits.may_be_head:
            yield first, stop, traits.as_context, False


def _outside(span: Span, first: int, stop: int) -> list[Span]:
    if span.stop <= first or stop <= span.first:
        return [span]
    parts = (span._replace(stop=first), span._replace(first=stop))
    return [part for part in parts if part.first < part.stop]


def _tagged(tags: list[int]) -> list[Span]:
    spans: list[Span] = []
    first = continuing = 0
    for position, tag in enumerate((*tags, 0)):
        if tag != continuing:
            if continuing:
                spans.append(Span(first, position, _TYPES[continuing // 2 - 1]))
            first, continuing = position, tag + tag % 2
    return spans
