"""Age, sex, date and time get one spelling each."""

import pandas as pd
import pytest

from hilum.errors import InputError
from hilum.reports import Columns, read_reports, standardise_details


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


def times(columns, **named):
    reports = read_reports(pd.DataFrame({"text": "x", **columns}), columns=Columns(**named))
    standard = standardise_details(reports)
    pd.testing.assert_frame_equal(standardise_details(standard), standard)
    return [time.removeprefix("2024-02-13T") for time in standard["time"]]


@pytest.mark.parametrize(("date", "time"), [
    ("2024-02-13 14:30", "14:30:00"),
    ("2024-02-13T14:30:05.123+09:00", "14:30:05"),
    ("2024-02-13T14:30:05Z", "14:30:05"),
    ("13/02/2024 14:30", "14:30:00"),
    ("2/13/24 2:30 PM", "14:30:00"),
    ("13-Feb-2024 14:30:05", "14:30:05"),
    ("20240213143005", "14:30:05"),
    ("202402131430", "14:30:00"),
    (pd.Timestamp("2024-02-13 14:30"), "14:30:00"),
    ("2024-02-13", ""),
    ("2024-02-13 00:00:00", ""),
    ("unknown", ""),
])  # fmt: skip
def test_a_date_keeps_its_time_of_day(date, time):
    assert times({"date": [date]}) == [time]


@pytest.mark.parametrize(("column", "given", "expected"), [
    ("StudyTime", ["213014.531", "80556.875", "1430.0", ""], ["21:30:14", "08:05:56", "00:14:30", ""]),
    ("Time", ["1430", "930", "n/a"], ["14:30:00", "09:30:00", ""]),
    ("time", ["2:30 pm", "12:05 AM", "9h15", "2024-02-13 07:00"], ["14:30:00", "00:05:00", "09:15:00", "07:00:00"]),
])  # fmt: skip
def test_the_time_can_have_a_column_of_its_own(column, given, expected):
    assert times({"StudyDate": "20240213", column: given}) == expected


def test_a_column_of_other_times_stays_the_users(caplog):
    reports = standardise_details(read_reports(pd.DataFrame({"text": "x", "date": "2024-02-13", "time": [1200, 87]})))
    assert reports[["time", "source_time"]].to_numpy().tolist() == [["", "1200"], ["", "87"]]
    assert "time of report 2 is not a time of day" in caplog.text


def test_the_date_column_can_be_named():
    assert times({"date": ["soon"], "Performed At": ["2024-02-13 14:30"]}, date="performed at") == ["14:30:00"]
    with pytest.raises(InputError, match="no column 'taken'"):
        times({"date": ["2024-02-13"]}, date="taken")
