"""Age, sex and date get one spelling each."""

import pandas as pd
import pytest

from hilum.errors import InputError
from hilum.reports import read_reports, standardise_details


def details(column, values, *, day_first=None):
    reports = read_reports(pd.DataFrame({"text": "x", column: values}))
    return standardise_details(reports, day_first=day_first)[column].tolist()


@pytest.mark.parametrize(("column", "values", "expected"), [
    ("age", ["067Y", "6 months", "90+", "45.0", "N/A"], ["67", "0.5", "90", "45", ""]),
    ("sex", ["female", "m", "Unknown"], ["F", "M", ""]),
    ("date", ["2024-02-01", "20240201", "1 Feb 2024", "2024-02-01T23:00:00+09:00"], ["2024-02-01"] * 4),
    ("date", ["01/02/2024", "13/02/2024", "2024-02-03"], ["2024-02-01", "2024-02-13", "2024-02-03"]),
    ("date", ["01/02/2024", "02/13/2024", ""], ["2024-01-02", "2024-02-13", ""]),
])  # fmt: skip
def test_details_get_one_spelling(column, values, expected):
    assert details(column, values) == expected


def test_a_date_is_never_guessed():
    with pytest.raises(InputError, match="--day-first"):
        details("date", ["01/02/2024"])
    with pytest.raises(InputError, match="date of report 2"):
        details("date", ["01/02/2024", "02/13/2024"], day_first=True)
    assert details("date", ["01/02/2024"], day_first=True) == ["2024-02-01"]
