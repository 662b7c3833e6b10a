"""Age, sex, date and time, in one spelling each."""

import logging
import re
import warnings
from collections.abc import Callable
from functools import cache, partial

import pandas as pd

from hilum.errors import InputError, some
from hilum.reports.dates import iso_from_timestamp, moment_of, with_century
from hilum.reports.times_of_day import parse_times_of_day

_UNKNOWN = {
    "", "na", "n/a", "nan", "nat", "null", "none", "unknown", "unk", "-", "?", "<na>", r"\n", "(null)", "(blank)",
    "#n/a", "#na", "#nv", "#ref!", "#value!", "#name?", "#null!", "#num!", "#div/0!",
}  # fmt: skip
UNKNOWN_PATIENTS = _UNKNOWN - {"na"}  # NA may be somebody's id

_AGE = re.compile(r">?\s*(?P<number>\d{1,3}(?:[.,]\d+)?)\s*\+?\s*(?:(?P<unit>[ymwd])[a-z/. ]*)?", re.IGNORECASE)
_UNITS_PER_YEAR = {"y": 1, "m": 12, "w": 52.18, "d": 365.25}

_SEXES = {"female": "F", "woman": "F", "male": "M", "man": "M"}

_DAY_AND_MONTH = r"^(?P<first>\d{1,2})[-/. ](?P<second>\d{1,2})[-/. ]\d{2,4}\b"  # in either order
_DATE_PART = re.compile(r"\d+|[A-Za-z]{3,}")
_COMPACT_DATE = re.compile(r"\d{8}(\d{4}|\d{6})?")  # 20240131, perhaps with the time
_PARTS_OF_A_DATE = 3
_LAST_MONTH = 12
_DAY_CHARACTERS = len("2024-01-31")
_MIDNIGHT = "00:00:00"  # which is what spreadsheets and databases make of a date with no time


def standardise_details(reports: pd.DataFrame, *, day_first: bool | None = None) -> pd.DataFrame:
    """Ages in years, sexes as F and M, dates as 2024-01-31 and times as 2024-01-31T14:30:00, all still as text.

    What is unknown becomes "".

    Args:
        reports: As `read_reports` gives them.
        day_first: Whether 01/02/2024 is in February. By default the other dates must settle that.
    """
    standard = {}
    if "date" in reports:
        if day_first is None:
            day_first = _is_day_first(reports["date"])
        parse_date = partial(_parse_date, day_first=day_first)
        moments = _parse_column(reports, "date", parse_date, "a day such as 2024-01-31")
        standard["date"] = moments.str[:_DAY_CHARACTERS]
        standard["time"] = _times(reports, standard["date"], moments.str[_DAY_CHARACTERS + 1 :])
    if "age" in reports:
        standard["age"] = _parse_column(reports, "age", _parse_age, "a number of years, or as in 067Y or 6 months")
    if "sex" in reports:
        standard["sex"] = _parse_column(reports, "sex", _parse_sex, "F or M")
    if "patient_id" in reports:
        # Otherwise all who are "unknown" would be one patient.
        standard["patient_id"] = _blank_out(reports["patient_id"], UNKNOWN_PATIENTS)
    return reports.assign(**standard)


def standardise_issue_times(times: pd.Series, dates: pd.Series) -> pd.Series:
    """In ISO 8601. One that cannot be read stays, as does 01/02/2024 if no other date settles its order."""
    others = [text for text in times.unique() if text and not moment_of(text)]
    if not others:
        return times
    try:
        day_first = _is_day_first(pd.concat([times, dates], ignore_index=True))
    except InputError:
        orders = [True, False]
    else:
        orders = [day_first]
    iso_of = {}
    for text in others:
        readings = {_parse_date(iso_from_timestamp(text), day_first=order) for order in orders} - {""}
        if len(readings) == 1:
            iso_of[text] = readings.pop()
    return times.map(lambda text: iso_of.get(text, text)).astype(str)


def _blank_out(values: pd.Series, placeholders: set[str]) -> pd.Series:
    return values.mask(values.str.lower().isin(placeholders), "")


def _parse_column(reports: pd.DataFrame, name: str, parse: Callable[[str], str], expected_form: str) -> pd.Series:
    """`parse` gives "" for a value that it cannot read, which is an error unless the value is unknown."""
    values = _blank_out(reports[name], _UNKNOWN)
    parsed = values.map(cache(parse)).astype(str)
    is_unreadable = (parsed == "") & (values != "")
    if is_unreadable.any():
        report_ids = reports["report_id"][is_unreadable].tolist()
        raise InputError(
            f"The {name} of report {some(report_ids)} cannot be read. Write {expected_form}, or leave it empty."
        )
    return parsed


def _times(reports: pd.DataFrame, days: pd.Series, times_of_day: pd.Series) -> pd.Series:
    """The time of day that came with the date, or else the one in the column `time`."""
    lacks_time = (times_of_day == _MIDNIGHT).to_numpy()
    if "time" in reports and lacks_time.any():
        times_of_day = times_of_day.mask(lacks_time, _separate_times(reports, days))
    is_known = (days != "") & ~times_of_day.isin(["", _MIDNIGHT])
    return (days + "T" + times_of_day).where(is_known, "")


def _separate_times(reports: pd.DataFrame, days: pd.Series) -> pd.Series:
    """A column is used whole or not at all, since one called "time" may hold anything, such as days of survival."""
    given = _blank_out(reports["time"], _UNKNOWN).where(days != "", "")
    starts_with_its_day = given.str[:_DAY_CHARACTERS] == days
    given = given.mask(starts_with_its_day, given.str[_DAY_CHARACTERS + 1 :])
    times_of_day = parse_times_of_day(given)
    is_unreadable = (times_of_day == "") & (given != "")
    if not is_unreadable.any():
        return times_of_day
    logging.getLogger("hilum").warning(
        "The time of report %s is not a time of day, so the column of times was not used to order the reports. "
        "Write times as 14:30, or name a column of dates with times by --date-column.",
        some(reports["report_id"][is_unreadable].tolist()),
    )
    return pd.Series("", index=reports.index, dtype=str)


def _parse_sex(text: str) -> str:
    return _SEXES.get(text.lower(), text.upper())


def _parse_age(text: str) -> str:
    age = _AGE.fullmatch(text)
    if not age:
        return ""
    number = float(age["number"].replace(",", "."))
    unit = (age["unit"] or "y").lower()
    years = round(number / _UNITS_PER_YEAR[unit], 2)
    return f"{years:g}"


def _is_day_first(dates: pd.Series) -> bool:
    """A number over 12 can only be a day."""
    numbers = dates.str.extract(_DAY_AND_MONTH).dropna().astype(int)
    some_are_day_first = bool((numbers["first"] > _LAST_MONTH).any())
    some_are_month_first = bool((numbers["second"] > _LAST_MONTH).any())
    is_settled = some_are_day_first != some_are_month_first
    order_matters = numbers["first"] != numbers["second"]
    if not is_settled and order_matters.any():
        example = dates.loc[numbers.index[order_matters]].iloc[0]
        raise InputError(
            f"The date {example} could have its day or its month first, and the other dates "
            "do not settle it. Use --day-first or --month-first."
        )
    return some_are_day_first


def _parse_date(text: str, *, day_first: bool) -> str:
    """As 2024-01-31T14:30:00, by the clock that it is written in, whatever its time zone."""
    # pandas would make up a missing day, and would swap a day and a month that do not fit.
    is_complete = len(_DATE_PART.findall(text)) >= _PARTS_OF_A_DATE or _COMPACT_DATE.fullmatch(text)
    if not is_complete:
        return ""
    text = with_century(text)
    numbers = re.match(_DAY_AND_MONTH, text)
    if numbers:
        month = numbers["second"] if day_first else numbers["first"]
        if int(month) > _LAST_MONTH:
            return ""
    with warnings.catch_warnings(action="ignore"):
        timestamp = pd.to_datetime(text, dayfirst=bool(numbers) and day_first, errors="coerce")
    return "" if pd.isna(timestamp) else f"{timestamp.date().isoformat()}T{timestamp.time().isoformat('seconds')}"
