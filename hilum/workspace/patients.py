"""Patient ids that look alike. They are stored as given, but may be one person, and so share a split."""

import pandas as pd

from hilum.reports.details import UNKNOWN_PATIENTS

_WHOLE_NUMBER_DECIMALS = r"[.,]0{1,2}$"  # which pandas adds to a column of numbers that has a gap
_MIMIC_PREFIX = r"^p(\d{8})$"  # which its paths have, and its tables lack
_SEPARATORS = r"""[\s'"=_.,/-]+"""
_LEADING_ZEROS = r"(^|\D)0+(\d)"


def patient_key(ids: pd.Series) -> pd.Series:
    """What is left of each id without the differences that spreadsheets and typists make. An unknown one gives "".

    >>> patient_key(pd.Series(["007", "7", "7.0", "70", "P-01", "p1", "#N/A"])).tolist()
    ['7', '7', '7', '70', 'p1', 'p1', '']
    """
    plain = ids.astype(str).str.normalize("NFKC").str.strip().str.lower()
    keys = plain.str.replace(_WHOLE_NUMBER_DECIMALS, "", regex=True)
    keys = keys.str.replace(_MIMIC_PREFIX, r"\1", regex=True)
    keys = keys.str.replace(_SEPARATORS, "", regex=True)
    keys = keys.str.replace(_LEADING_ZEROS, r"\1\2", regex=True)
    return keys.mask(plain.isin(UNKNOWN_PATIENTS), "")


def look_alikes(ids: pd.Series) -> list[list[str]]:
    """The groups of different ids that share a key.

    >>> look_alikes(pd.Series(["007", "8", "7", "7"]))
    [['007', '7']]
    """
    distinct = ids.drop_duplicates().sort_values().reset_index(drop=True)
    keys = patient_key(distinct)
    is_shared = keys.duplicated(keep=False) & (keys != "")
    return [group.tolist() for _, group in distinct[is_shared].groupby(keys[is_shared])]
