"""A reader study's analysis: time and BLEU by arm, and the multiple regression of Zhang et al.'s eTable 7."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.evaluation.regression import joint_p_value, least_squares

_OUTCOMES = ("seconds", "bleu")
_NUMBERS = ("age", "signs")
_CATEGORIES = ("sex", "source", "reader")


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    cases: pd.DataFrame
    arms: pd.DataFrame
    regression: pd.DataFrame  # outcome, term, estimate, low, high and p
    notes: list[str]


def analyse(cases: pd.DataFrame) -> Analysis:
    """From a row a signed case: method, seconds, bleu, and whichever are known of age, sex, source and signs."""
    arms = cases.groupby("method").agg(
        cases=("seconds", "size"),
        seconds_median=("seconds", "median"),
        seconds_mean=("seconds", "mean"),
        seconds_sd=("seconds", "std"),
        bleu_mean=("bleu", "mean"),
        bleu_sd=("bleu", "std"),
    )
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
    return pd.DataFrame({"outcome": outcome, "term": table.index}).join(table.reset_index(drop=True))
