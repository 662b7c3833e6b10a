"""Ordinary least squares, with t and F tests."""

import numpy as np
import pandas as pd

_UPPER_QUANTILE = 0.975  # of a 95% interval


def least_squares(design: pd.DataFrame, observed: pd.Series) -> pd.DataFrame:
    """For each column of the design: its `estimate`, the 95% interval from `low` to `high`, and `p`."""
    from scipy import stats

    estimates, squared_error = _fit(design, observed)
    freedom = _degrees_of_freedom(design)
    residual_variance = squared_error / freedom
    pseudo_inverse = np.linalg.pinv(design.to_numpy())
    standard_errors = np.sqrt(residual_variance * (pseudo_inverse**2).sum(axis=1))
    margin = stats.t.ppf(_UPPER_QUANTILE, freedom) * standard_errors
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
        t_statistics = estimates / standard_errors
        p_values = 2 * stats.t.sf(np.abs(t_statistics), freedom)
    columns = {"estimate": estimates, "low": estimates - margin, "high": estimates + margin, "p": p_values}
    return pd.DataFrame(columns, index=design.columns)


def joint_p_value(design: pd.DataFrame, observed: pd.Series, terms: list[str]) -> float:
    """The F test of whether these columns, together, add anything to the others."""
    from scipy import stats

    _, error_with_terms = _fit(design, observed)
    _, error_without_terms = _fit(design.drop(columns=terms), observed)
    freedom = _degrees_of_freedom(design)
    with np.errstate(divide="ignore", invalid="ignore"):  # a perfect fit has no error
        explained_per_term = (error_without_terms - error_with_terms) / len(terms)
        residual_variance = error_with_terms / freedom
        f_statistic = explained_per_term / residual_variance
    return float(stats.f.sf(f_statistic, len(terms), freedom))


def _degrees_of_freedom(design: pd.DataFrame) -> int:
    return len(design) - len(design.columns)


def _fit(design: pd.DataFrame, observed: pd.Series) -> tuple[np.ndarray, np.float64]:
    """The estimates, and the sum of the squared residuals."""
    estimates = np.linalg.lstsq(design.to_numpy(), observed.to_numpy())[0]
    residuals = observed.to_numpy() - design.to_numpy() @ estimates
    return estimates, np.float64(residuals @ residuals)
