"""Finding F1: match a generated report's statements with its reference's, one to one, and name each error."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from hilum.scoring.conventions import BROAD_DISORDERS, INCIDENTAL_DISORDERS
from hilum.scoring.details import ErrorKind, differences
from hilum.scoring.nearness import nearness
from hilum.scoring.reading import Reading, SpansByName
from hilum.scoring.statements import Span, Statement

# The share of a match's credit that each error leaves.
_CREDIT_LEFT = {
    ErrorKind.NEAR_FINDING: 1.0,  # it has already cost what the hierarchy says
    ErrorKind.WRONG_SITE: 0.7,
    ErrorKind.WRONG_GRADE: 0.8,
    ErrorKind.WRONG_CERTAINTY: 0.75,
    ErrorKind.INVENTED_COMPARISON: 0.85,
    ErrorKind.MISSED_COMPARISON: 0.9,
    ErrorKind.ADDED_DETAIL: 0.95,
    ErrorKind.MISSED_DETAIL: 0.95,
}
_SCORE_LEFT_BY_A_REMARK = 0.9  # of the whole report's, by an error that belongs to no statement
_WEIGHT_IF_UNCERTAIN = 0.5
_WEIGHT_IF_INCIDENTAL = 0.25
_WHOLE_REPORT = "The whole report"


class Error(NamedTuple):
    kind: ErrorKind
    finding: str
    generated_spans: tuple[Span, ...] = ()
    reference_spans: tuple[Span, ...] = ()


class Matching(NamedTuple):
    precision: float
    recall: float
    errors: list[Error]

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0


def match(generated: Reading, reference: Reading) -> Matching:
    """The reference must have been read. A generated report that was not misses everything, even a normal chest."""
    precision, recall, errors = _match_statements(generated.statements, reference.statements)
    remark_errors = _remark_errors(generated, reference, errors)
    if not generated.is_read:
        return Matching(0.0, 0.0, errors + remark_errors or [Error(ErrorKind.MISSED_FINDING, _WHOLE_REPORT)])
    score_left = _SCORE_LEFT_BY_A_REMARK ** len(remark_errors)
    return Matching(precision * score_left, recall * score_left, errors + remark_errors)


def _match_statements(generated: Sequence[Statement], reference: Sequence[Statement]) -> Matching:
    """By the assignment that earns the most."""
    credits = np.zeros((len(generated), len(reference)))
    for row, column in np.ndindex(credits.shape):
        credits[row, column] = _credit(generated[row], reference[column])
    pairs = [pair for pair in zip(*linear_sum_assignment(credits, maximize=True), strict=True) if credits[pair]]
    generated_credits = {row: credits[row, column] for row, column in pairs}
    reference_credits = {column: credits[row, column] for row, column in pairs}

    errors = [
        Error(ErrorKind.FALSE_FINDING, statement.name, generated_spans=statement.spans)
        for row, statement in enumerate(generated)
        if row not in generated_credits
    ]
    errors += [
        Error(ErrorKind.MISSED_FINDING, statement.name, reference_spans=statement.spans)
        for column, statement in enumerate(reference)
        if column not in reference_credits
    ]
    for row, column in pairs:
        for kind in sorted(differences(generated[row], reference[column])):
            errors.append(Error(kind, reference[column].name, generated[row].spans, reference[column].spans))
    return Matching(_share_earned(generated, generated_credits), _share_earned(reference, reference_credits), errors)


def _credit(generated: Statement, reference: Statement) -> float:
    credit = nearness(generated.lineage, reference.lineage)
    if not credit:
        return 0.0
    return credit * prod(_CREDIT_LEFT[kind] for kind in sorted(differences(generated, reference)))


def _share_earned(statements: Sequence[Statement], credit_by_position: dict[int, float]) -> float:
    """A report that states nothing has said nothing false, and has nothing to be missed."""
    if not statements:
        return 1.0
    weights = [_weight(statement) for statement in statements]
    earned = sum(weights[position] * credit for position, credit in credit_by_position.items())
    return float(earned / sum(weights))


def _weight(statement: Statement) -> float:
    weight = 1.0 if statement.is_certain else _WEIGHT_IF_UNCERTAIN
    is_vague = statement.lineage <= BROAD_DISORDERS
    if is_vague or statement.lineage & INCIDENTAL_DISORDERS:
        weight *= _WEIGHT_IF_INCIDENTAL
    return weight


def _remark_errors(generated: Reading, reference: Reading, statement_errors: list[Error]) -> list[Error]:
    """Of phrases that fit no disorder, and of comparisons that are about no finding which is there now."""
    errors = [
        *_unshared(
            generated.unknown_phrases, reference.unknown_phrases, ErrorKind.FALSE_FINDING, ErrorKind.MISSED_FINDING
        ),
        *_unshared(generated.resolved, reference.resolved, ErrorKind.INVENTED_COMPARISON, ErrorKind.MISSED_COMPARISON),
    ]
    already_named = {error.kind for error in (*statement_errors, *errors)}
    invents = generated.comparisons and not reference.comparisons
    if invents and ErrorKind.INVENTED_COMPARISON not in already_named:
        errors.append(Error(ErrorKind.INVENTED_COMPARISON, _WHOLE_REPORT, generated_spans=generated.comparisons))
    misses = reference.comparisons and not generated.comparisons
    if misses and ErrorKind.MISSED_COMPARISON not in already_named:
        errors.append(Error(ErrorKind.MISSED_COMPARISON, _WHOLE_REPORT, reference_spans=reference.comparisons))
    return errors


def _unshared(generated: SpansByName, reference: SpansByName, added: ErrorKind, missed: ErrorKind) -> list[Error]:
    errors = [Error(added, name, generated_spans=spans) for name, spans in generated.items() if name not in reference]
    errors += [Error(missed, name, reference_spans=spans) for name, spans in reference.items() if name not in generated]
    return errors
