"""A reader study's analysis: time and BLEU by arm, and the multiple regression of Zhang et al.'s eTable 7."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.evaluation.regression import joint_p_value, least_squares

_OUTCOMES = ("seconds", "bleu")
_NUMBERS = ("age", "signs")
_CATEGORIES = ("sex", "source", "reader")
_UNSIGNED = {"dropped": "drop", "released": "release", "unfinished": None}  # by column, a case's outcome
_HEADINGS = {
    "method": "Method",
    "cases": "Signed",
    "seconds_median": "Median time (s)",
    "seconds_mean": "Mean time (s)",
    "seconds_sd": "SD of time (s)",
    "bleu_mean": "Mean BLEU",
    "bleu_sd": "SD of BLEU",
    "untimed": "Signed but untimed",
    "dropped": "Could not be read",
    "released": "Released",
    "unfinished": "Unfinished",
}
_OUTCOME_NAMES = {"seconds": "Time (s)", "bleu": "BLEU"}
_TERM_NAMES = {"age": "age, per year", "signs": "abnormal signs, per sign"}
_SMALLEST_P = 0.001


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    cases: pd.DataFrame
    arms: pd.DataFrame
    regression: pd.DataFrame  # outcome, term, estimate, low, high, p, and the level that a category is `against`
    notes: list[str]

    def arms_table(self) -> pd.DataFrame:
        """For people to read."""
        decimals = {name: 3 if name.startswith("bleu") else 1 for name in _HEADINGS}
        return self.arms.round(decimals).rename(columns=_HEADINGS)

    def regression_table(self) -> pd.DataFrame:
        """For people to read, with each interval beside its estimate."""
        rows = []
        for row in self.regression.to_dict("records"):
            decimals = 3 if row["outcome"] == "bleu" else 1
            estimate, low, high = (f"{row[name]:z.{decimals}f}" for name in ("estimate", "low", "high"))
            effect = "" if pd.isna(row["estimate"]) else f"{estimate} ({low} to {high})"
            p = f"< {_SMALLEST_P}" if row["p"] < _SMALLEST_P else f"{row['p']:.3f}"
            term = _TERM_NAMES.get(row["term"], row["term"])
            rows.append((_OUTCOME_NAMES[row["outcome"]], term, row["against"], effect, p))
        return pd.DataFrame(rows, columns=["Outcome", "Variable", "Compared with", "Effect (95% interval)", "P"])


def analyse(cases: pd.DataFrame, unsigned: Sequence[tuple[str, str | None]] = ()) -> Analysis:
    """From a row a signed case: method, seconds, bleu, and whichever are known of age, sex, source and signs.

    `unsigned` has the method and the outcome of each other case.
    """
    arms = _arms(cases, unsigned)
    covariates = [name for name in (*_NUMBERS, *_CATEGORIES) if name in cases and cases[name].nunique() > 1]
    unused = [name for name in ("age", "sex", "source", "signs") if name not in covariates]
    notes = [f"Not adjusted for {', '.join(unused)}, being unknown or the same in every case."] if unused else []

    filled = cases.fillna({name: "unknown" for name in _CATEGORIES if name in covariates})
    regressions = []
    for outcome in _OUTCOMES:
        known = filled[[outcome, "method", *covariates]].dropna()
        if len(known) < len(cases):
            notes.append(
                f"The regression of {outcome} leaves out {len(cases) - len(known):,} cases with no age or time."
            )
        regressions.append(_regress(known, outcome))
        if regressions[-1].empty:
            notes.append(f"There are too few cases for the regression of {outcome}.")
    return Analysis(
        cases=cases, arms=arms.reset_index(), regression=pd.concat(regressions, ignore_index=True), notes=notes
    )


def _arms(cases: pd.DataFrame, unsigned: Sequence[tuple[str, str | None]]) -> pd.DataFrame:
    methods = sorted({*cases["method"], *(method for method, _ in unsigned)})
    by_method = cases.astype({"method": pd.CategoricalDtype(methods)}).groupby("method", observed=False)
    arms = by_method.agg(
        cases=("seconds", "size"),
        seconds_median=("seconds", "median"),
        seconds_mean=("seconds", "mean"),
        seconds_sd=("seconds", "std"),
        bleu_mean=("bleu", "mean"),
        bleu_sd=("bleu", "std"),
    )
    arms["untimed"] = arms["cases"] - by_method["seconds"].count()
    for column, outcome in _UNSIGNED.items():
        arms[column] = [unsigned.count((method, outcome)) for method in methods]
    return arms.set_axis(pd.Index(methods, name="method"))


def _regress(cases: pd.DataFrame, outcome: str) -> pd.DataFrame:
    """Empty if the cases are too few to tell the terms apart."""
    methods = sorted(set(cases["method"]), key=lambda method: (method != "template", method))
    terms = cases.drop(columns=outcome).astype({"method": pd.CategoricalDtype(methods)})
    design = pd.get_dummies(terms, prefix_sep=": ", drop_first=True).astype(float).assign(intercept=1.0)
    term_count = design.shape[1]
    if len(methods) < 2 or len(cases) <= term_count + 1 or np.linalg.matrix_rank(design) < term_count:
        return pd.DataFrame()
    observed = cases[outcome].astype(float)
    table = least_squares(design, observed)
    of_method = [name for name in design.columns if name.startswith("method: ")]
    table.loc[f"method, against {methods[0]}, as a whole", "p"] = joint_p_value(design, observed, of_method)
    # get_dummies leaves out each category's first level, which the others are compared with.
    first_levels = {
        name: pd.Categorical(terms[name]).categories[0] for name in ("method", *_CATEGORIES) if name in terms
    }
    table["against"] = [str(first_levels.get(term.partition(": ")[0], "")) for term in table.index]
    return pd.DataFrame({"outcome": outcome, "term": table.index}).join(table.reset_index(drop=True))
