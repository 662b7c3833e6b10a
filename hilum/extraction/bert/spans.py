"""A sentence's spans: those that the network tags, joined with the lexicon's terms."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hilum.extraction.bert.tags import BEGIN_TAG, FEATURE_TAGS, INSIDE_TAG, Tag
from hilum.extraction.records import EntityType
from hilum.extraction.traits import traits_of
from hilum.ontology import Linker, Match

# Looked up once, since a member of an enum is slow to reach.
_FEATURE = EntityType.FEATURE
_OUTSIDE = Tag.OUTSIDE

# For each tag, the one that the next word has if it belongs to the same span.
_CONTINUED_BY: dict[int, int] = {
    Tag.OUTSIDE: Tag.OUTSIDE,
    **{BEGIN_TAG[entity_type]: inside for entity_type, inside in INSIDE_TAG.items()},
    **{inside: inside for inside in INSIDE_TAG.values()},
}
_TYPE_OF_INSIDE_TAG: dict[int, EntityType] = {inside: entity_type for entity_type, inside in INSIDE_TAG.items()}


class Span(NamedTuple):
    first: int  # words into the sentence
    stop: int  # exclusive
    type: EntityType
    from_lexicon: bool = False


def spans_in(tags: list[int], words: list[str], terms: Sequence[Match], linker: Linker) -> list[Span]:
    """The network's spans, and the terms that it missed. It still gives their certainty and relations."""
    tags = tags[: len(words)]  # the rest is padding
    spans = _tagged_spans(tags)
    has_feature = not FEATURE_TAGS.isdisjoint(tags)
    for first, stop, entity_type, only_a_finding in typed_terms(terms, linker):
        term_tags = tags[first:stop]
        is_untagged = not any(term_tags)  # Tag.OUTSIDE is 0
        # "Calcified" may be an adjective, but not in a sentence that has nothing for it to describe.
        must_be_feature = only_a_finding or (entity_type is _FEATURE and not has_feature)
        if is_untagged or (must_be_feature and FEATURE_TAGS.isdisjoint(term_tags)):
            spans = _with_span(spans, Span(first, stop, entity_type, from_lexicon=True))
    return spans


def typed_terms(terms: Sequence[Match], linker: Linker) -> Iterator[tuple[int, int, EntityType, bool]]:
    """The place and type of each term that could be an entity, and whether it can only be a finding."""
    for first, stop, concepts in terms:
        is_several_words = stop - first > 1
        traits = traits_of(linker, concepts, is_several_words)
        if traits.stands_alone:
            yield first, stop, _FEATURE, traits.only_head
        elif not traits.may_be_head:
            yield first, stop, traits.as_context, False


def _tagged_spans(tags: list[int]) -> list[Span]:
    """The runs of tags. An inside tag that continues nothing begins a span too."""
    spans = []
    first = 0
    continuing_tag: int = _OUTSIDE
    for position, tag in enumerate((*tags, _OUTSIDE)):  # the added tag ends the last span
        if tag == continuing_tag:
            continue
        if continuing_tag != _OUTSIDE:
            spans.append(Span(first, position, _TYPE_OF_INSIDE_TAG[continuing_tag]))
        first = position
        continuing_tag = _CONTINUED_BY[tag]
    return spans


def _with_span(spans: list[Span], added: Span) -> list[Span]:
    """The spans and one more, in order. Those that it overlaps keep only their words outside it."""
    kept = [added]
    for span in spans:
        if span.stop <= added.first or added.stop <= span.first:
            kept.append(span)
            continue
        if span.first < added.first:
            kept.append(span._replace(stop=added.first))
        if added.stop < span.stop:
            kept.append(span._replace(first=added.stop))
    return sorted(kept)
