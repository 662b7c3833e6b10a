"""The scores of one generated report against its reference."""

from dataclasses import dataclass

import numpy as np

from hilum.evaluation import Floats, outcomes_of
from hilum.evaluation.confusion import Confusion, Outcomes
from hilum.scoring.matching import Error, match
from hilum.scoring.nearness import dice
from hilum.scoring.reading import Reading

UNCERTAIN_READINGS = ("positive", "negative")


@dataclass(frozen=True, slots=True, kw_only=True)
class SystemScores:
    """One system's scores, with a row for each pair."""

    f1s: dict[str, Floats]  # by the name of its column
    errors: list[list[Error]]
    label_outcomes: dict[str, Outcomes]  # [report, label], by how an uncertain cell counts
    example_f1s: dict[str, Floats]  # likewise


def score_pairs(generated: list[Reading], reference: list[Reading]) -> SystemScores:
    """Every reference must have been read. A generated report that was not has 0 for every score."""
    is_read = np.array([reading.is_read for reading in generated])
    called = np.array([reading.cells for reading in generated])
    true = np.array([reading.cells for reading in reference])
    outcomes = {uncertain: outcomes_of(called, true, uncertain) for uncertain in UNCERTAIN_READINGS}
    example_f1s = {uncertain: _example_f1s(outcomes[uncertain]) * is_read for uncertain in UNCERTAIN_READINGS}

    pairs = list(zip(generated, reference, strict=True))
    matchings = [match(*pair) for pair in pairs]
    entity_f1s = is_read * np.array([dice(own.graph.entities, other.graph.entities) for own, other in pairs])
    relation_f1s = is_read * np.array([dice(own.graph.relations, other.graph.relations) for own, other in pairs])
    f1s = {
        "label_f1": example_f1s["positive"],
        "finding_f1": np.array([matching.f1 for matching in matchings]),
        "entity_f1": entity_f1s,
        "relation_f1": relation_f1s,
        "graph_f1": (entity_f1s + relation_f1s) / 2,
    }
    errors = [matching.errors for matching in matchings]
    return SystemScores(f1s=f1s, errors=errors, label_outcomes=outcomes, example_f1s=example_f1s)


def _example_f1s(outcomes: Outcomes) -> Floats:
    """Two reports with no positive label agree."""
    return np.nan_to_num(Confusion.by_report(outcomes).f1, nan=1.0)
