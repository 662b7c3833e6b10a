"""How often a finding's side, grade and lobe are those in Open-i's MeSH codes."""

from collections.abc import Callable

import pandas as pd

_GRADE_OF_WORD = {"mild": 1, "small": 1, "moderate": 2, "severe": 3, "large": 3}
_LOBES = {"upper lobe", "middle lobe", "lower lobe", "lingula"}
_LOBE_OF_ZONE = {"upper_zone": "upper lobe", "middle_zone": "middle lobe", "lower_zone": "lower lobe"}


def side_in(words: set[str]) -> str | None:
    """Left with right is bilateral."""
    sides = words & {"left", "right", "bilateral"}
    if len(sides) > 1:
        return "bilateral"
    return sides.pop() if sides else None


def highest_grade_in(words: set[str]) -> int | None:
    return max((_GRADE_OF_WORD[word] for word in words & _GRADE_OF_WORD.keys()), default=None)


def lobes_in(words: set[str]) -> set[str]:
    return {str(word).replace("_", " ") for word in words} & _LOBES


def lobes_or_zones_in(words: set[str]) -> set[str]:
    """The codes have no zones. They give the upper and lower ones as lobes, and the middle as a lobe or the lingula."""
    lobes = lobes_in({_LOBE_OF_ZONE.get(word, word) for word in words})
    return {"middle lobe" if lobe == "lingula" else lobe for lobe in lobes}


def detail_accuracies(evidence: pd.DataFrame, codes: dict[str, pd.Series]) -> str:
    details = {
        "side": ("side", side_in),
        "grade": ("grade", highest_grade_in),
        "lobe": ("site", lobes_in),
        "lobe or zone": ("site", lobes_or_zones_in),
    }
    return "; ".join(f"{name} {_accuracy(evidence, codes, *detail)}" for name, detail in details.items())


def _accuracy(
    evidence: pd.DataFrame, codes: dict[str, pd.Series], column: str, value_in: Callable[[set[str]], object]
) -> str:
    """Over the cells that both hilum and the codes call positive, and for which the codes give the detail."""
    asserted = evidence[evidence["value"] != 0]
    found = asserted.groupby(["label", "report_id"])[column].agg(set).to_dict()
    agreements = []
    for label, label_codes in codes.items():
        for report_id, report_codes in label_codes.items():
            coded = value_in({part for code in report_codes for part in code.split("/")})
            if coded and (label, report_id) in found:
                agreements.append(value_in(found[label, report_id]) == coded)
    return f"{sum(agreements) / len(agreements):.3f} of {len(agreements)}"
