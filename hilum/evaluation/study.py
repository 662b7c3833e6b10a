"""The reader study's analysis: time and BLEU by arm, and the multiple regression of Zhang et al.'s eTable 7."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hilum.evaluation.regression import joint_p_value, least_squares

_OUTCOMES, _NUMBERS, _CATEGORIES = ("seconds", "bleu"), ("age", "signs"), ("sex", "source", "reader")


@dataclass(frozen=True, slots=True, kw_only=True)
class Analysis:
    cases: pd.DataFrame
    arms: pd.DataFrame
    regression: pd.DataFrame  # outcome, term, estimate, low, high and p
    notes: list[str]


def analyse(cases: pd.DataFrame) -> Analysis:
    """From a row a signed case: method, seconds, bleu, and whichever are known of age, sex, source and signs."""
    by_arm = cases.groupby("method")
    described = {
        f"{own}_{name}": by_arm[own].agg(how) for own in _OUTCOMES for name, how in (("mean", "mean"), ("sd", "std"))
    }
    arms = pd.DataFrame(
        {"cases": by_arm.size(), "seconds_median": by_arm["seconds"].median(), **described}
    ).reset_index()
    covariates = [own for own in (*_NUMBERS, *_CATEGORIES) if own in cases and cases[own].nunique() > 1]
    notes = []
    if unused := [own for own in ("age", "sex", "source", "signs") if own not in covariates]:
        notes.append(f"Not adjusted for {', '.join(unused)}, being unknown or the same in every case.")
    fits = [_regress(cases, outcome, covariates, notes) for outcome in _OUTCOMES]
    return Analysis(cases=cases, arms=arms, regression=pd.concat(fits, ignore_index=True), notes=notes)


def _regress(cases: pd.DataFrame, outcome: str, covariates: list[str], notes: list[str]) -> pd.DataFrame:
    known = cases.fillna({own: "unknown" for own in _CATEGORIES if own in covariates})
    known = known[[outcome, "method", *covariates]].dropna()
    if len(known) < len(cases):
        notes.append(f"The regression of {outcome} leaves out {len(cases) - len(known):,} cases with no age or time.")
    arms = sorted(set(known["method"]), key=lambda own: (own != "template", own))
    terms = known.drop(columns=outcome).astype({"method": pd.CategoricalDtype(arms)})
    design = pd.get_dummies(terms, prefix_sep=": ", drop_first=True).astype(float).assign(intercept=1.0)
    if len(arms) < 2 or len(known) <= design.shape[1] + 1 or np.linalg.matrix_rank(design) < design.shape[1]:
        notes.append(f"There are too few cases for the regression of {outcome}.")
        return pd.DataFrame()
    observed = known[outcome].astype(float)
    table = least_squares(design, observed)
    of_method = [name for name in design.columns if name.startswith("method: ")]
    table.loc[f"method, against {arms[0]}, as a whole", "p"] = joint_p_value(design, observed, of_method)
    return pd.DataFrame({"outcome": outcome, "term": table.index}).join(table.reset_index(drop=True))
