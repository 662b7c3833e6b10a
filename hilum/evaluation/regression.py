"""Ordinary least squares, with t and F tests."""

import numpy as np
import pandas as pd


def least_squares(design: pd.DataFrame, observed: pd.Series) -> pd.DataFrame:
    """For each column of the design: its `estimate`, the 95% interval from `low` to `high`, and `p`."""
    from scipy import stats

    estimates, squared_error = _fit(design, observed)
    freedom = len(design) - design.shape[1]
    inverse = np.linalg.pinv(design.to_numpy())
    errors = np.sqrt(squared_error / freedom * (inverse**2).sum(axis=1))
    margin = stats.t.ppf(0.975, freedom) * errors
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
        p = 2 * stats.t.sf(np.abs(estimates / errors), freedom)
    columns = {"estimate": estimates, "low": estimates - margin, "high": estimates + margin, "p": p}
    return pd.DataFrame(columns, index=design.columns)


def joint_p_value(design: pd.DataFrame, observed: pd.Series, terms: list[str]) -> float:
    """The F test of whether these columns, together, add anything to the others."""
    from scipy import stats

    _, with_terms = _fit(design, observed)
    _, without_terms = _fit(design.drop(columns=terms), observed)
    freedom = len(design) - design.shape[1]
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = ((without_terms - with_terms) / len(terms)) / (with_terms / freedom)
    return float(stats.f.sf(ratio, len(terms), freedom))


def _fit(design: pd.DataFrame, observed: pd.Series) -> tuple[np.ndarray, np.float64]:
    """The estimates, and the sum of the squared residuals."""
    estimates = np.linalg.lstsq(design.to_numpy(), observed.to_numpy())[0]
    residuals = observed.to_numpy() - design.to_numpy() @ estimates
    return estimates, np.float64(residuals @ residuals)
