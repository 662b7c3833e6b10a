"""The kinds of error, and where two statements that were matched differ."""

import operator
from collections.abc import Callable
from enum import StrEnum
from math import isclose

from hilum.scoring.nearness import Ids, sites_overlap
from hilum.scoring.statements import BOTH_SIDES, Detail, Statement, Value

_SIZE_TOLERANCE = 0.25  # of the larger


class ErrorKind(StrEnum):
    """docs/scoring.md defines each."""

    FALSE_FINDING = "false_finding"
    MISSED_FINDING = "missed_finding"
    WRONG_SITE = "wrong_site"
    WRONG_GRADE = "wrong_grade"
    INVENTED_COMPARISON = "invented_comparison"
    MISSED_COMPARISON = "missed_comparison"
    NEAR_FINDING = "near_finding"
    WRONG_CERTAINTY = "wrong_certainty"
    ADDED_DETAIL = "added_detail"
    MISSED_DETAIL = "missed_detail"


def differences(generated: Statement, reference: Statement) -> set[ErrorKind]:
    kinds = _side_differences(generated.sides, reference.sides)
    if generated.lineage != reference.lineage:
        kinds.add(ErrorKind.NEAR_FINDING)
    contradicts_itself = generated.is_also_denied and not reference.is_also_denied
    if generated.is_certain != reference.is_certain or contradicts_itself:
        kinds.add(ErrorKind.WRONG_CERTAINTY)
    # Where the sides agree, each is compared alone: "large right and small left" is not "small right and large left".
    shared_sides = generated.sides if generated.sides == reference.sides else frozenset()
    for sides in [frozenset([side]) for side in shared_sides] or [BOTH_SIDES]:
        kinds |= _differences_on(sides, generated, reference)
    return kinds


def _side_differences(generated: frozenset[str], reference: frozenset[str]) -> set[ErrorKind]:
    if generated == reference:
        return set()
    if generated and reference:
        return {ErrorKind.WRONG_SITE}
    if generated | reference == BOTH_SIDES:  # "the lungs are hyperinflated" says no more than "hyperinflation"
        return set()
    return {ErrorKind.ADDED_DETAIL if generated else ErrorKind.MISSED_DETAIL}


def _differences_on(sides: frozenset[str], generated: Statement, reference: Statement) -> set[ErrorKind]:
    def on_sides(details: frozenset[Detail[Value]]) -> set[Value]:
        return {detail.value for detail in details if not detail.sides or detail.sides & sides}

    kinds = _site_differences(on_sides(generated.sites), on_sides(reference.sites))
    kinds |= _grade_differences(on_sides(generated.grades), on_sides(reference.grades), operator.eq)
    kinds |= _grade_differences(on_sides(generated.sizes_mm), on_sides(reference.sizes_mm), _are_like_sizes)
    if on_sides(generated.changes) - on_sides(reference.changes):
        kinds.add(ErrorKind.INVENTED_COMPARISON)
    if on_sides(reference.changes) - on_sides(generated.changes):
        kinds.add(ErrorKind.MISSED_COMPARISON)
    return kinds


def _site_differences(generated: set[Ids], reference: set[Ids]) -> set[ErrorKind]:
    generated = _narrowest(generated)
    reference = _narrowest(reference)
    if reference and _has_more(generated, reference, sites_overlap):
        return {ErrorKind.WRONG_SITE}
    if _has_more(reference, generated, operator.le):
        return {ErrorKind.MISSED_DETAIL}
    return set() if generated == reference else {ErrorKind.ADDED_DETAIL}


def _grade_differences(
    generated: set[Value], reference: set[Value], agree: Callable[[Value, Value], bool]
) -> set[ErrorKind]:
    if _has_more(generated, reference, agree):
        return {ErrorKind.WRONG_GRADE if reference else ErrorKind.ADDED_DETAIL}
    return {ErrorKind.MISSED_DETAIL} if _has_more(reference, generated, agree) else set()


def _has_more(values: set[Value], others: set[Value], agree: Callable[[Value, Value], bool]) -> bool:
    """Whether one of the values agrees with none of the others."""
    return any(not any(agree(value, other) for other in others) for value in values)


def _narrowest(sites: set[Ids]) -> set[Ids]:
    return {site for site in sites if not any(site < other for other in sites)}


def _are_like_sizes(first_mm: float, second_mm: float) -> bool:
    return isclose(first_mm, second_mm, rel_tol=_SIZE_TOLERANCE)
