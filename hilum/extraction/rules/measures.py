"""Sizes, distances and advice, which the ontology has no terms for, by the words around them."""

import re
from typing import NamedTuple

from hilum.extraction import advice
from hilum.extraction.records import EntityType
from hilum.ontology import Kind, Scan, sizes_in

_BEFORE_A_PRIOR_SIZE = re.compile(r"(?i)\b(?:previously|prev|formerly|from|was|compared (?:to|with))\W+(?:\w+\W+)?$")
_BEFORE_A_BOUND = re.compile(r"(?i)(?:\w+ than|under|over|[<>≤≥]=?) ?$")
_TOWARDS_A_LANDMARK = re.compile(
    r"(?i) ?(?:above|below|from|beyond|past|short of|(?:proximal|distal|superior|inferior|cephalad) to)\b"
)
_NOT_THERE_BEFORE = re.compile(
    r"(?i)\bnot (?:previously \w+|(?:seen|present|evident|visible|identified)"
    r"(?= (?:previously|before|(?:on|in) (?:the )?(?:prior|previous|earlier|last))))"
)
_REACH = 24  # characters between a number and the words that give it its meaning


class Measure(NamedTuple):
    start: int  # characters into the sentence
    end: int
    type: EntityType | None  # None for words that are only to be passed over


def measures_in(scan: Scan) -> list[Measure]:
    measures = [Measure(*found.span(), EntityType.PRIOR) for found in _NOT_THERE_BEFORE.finditer(scan.text)]
    for size in sizes_in(scan.text):
        measures += _read_size(scan, size)
    return measures + _advice_in(scan.text)


def _read_size(scan: Scan, size: re.Match[str]) -> list[Measure]:
    start, end = size.span()
    reach = max(0, start - _REACH)
    is_prior = _BEFORE_A_PRIOR_SIZE.search(scan.text, reach, start)
    landmark_end = _end_of_landmark(scan, end)
    if landmark_end:
        return [Measure(start, landmark_end, None if is_prior else EntityType.DISTANCE)]
    bound = _BEFORE_A_BOUND.search(scan.text, reach, start)
    if bound:
        return [Measure(bound.start(), end, EntityType.ADJECTIVE)]
    if not is_prior:
        return [Measure(start, end, EntityType.ADJECTIVE)]
    before, to, now = size[0].partition(" to ")  # "from 12 mm to 5 mm" looks like one range
    if not to:
        return [Measure(start, end, EntityType.PRIOR)]
    return [Measure(start, start + len(before), EntityType.PRIOR), Measure(end - len(now), end, EntityType.ADJECTIVE)]


def _end_of_landmark(scan: Scan, size_end: int) -> int | None:
    direction = _TOWARDS_A_LANDMARK.match(scan.text, size_end)
    for first, stop, concepts in scan.terms if direction else ():
        is_near = 0 < scan.edges[2 * first] - size_end <= _REACH  # each word has two edges
        if is_near and any(concept.kind is Kind.ANATOMY for concept in concepts):
            return scan.edges[2 * stop - 1]
    return None


def _advice_in(text: str) -> list[Measure]:
    if not advice.ADVISES.search(text) or advice.DECLINES.search(text):
        return []
    spans = [found.span() for found in advice.NAMED_EXAMINATION.finditer(text)]
    spans = spans or [found.span() for found in advice.ANY_EXAMINATION.finditer(text)][:1]
    intervals = [found.span() for found in advice.INTERVAL.finditer(text)] if spans else []
    return [Measure(start, end, EntityType.ADVICE) for start, end in spans + intervals]
