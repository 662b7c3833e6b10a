"""Age, sex and date, in one spelling each."""

import re
import warnings
from collections.abc import Callable
from functools import cache

import pandas as pd

from hilum.errors import InputError, some

_UNKNOWN = {"", "na", "n/a", "nan", "nat", "null", "none", "unknown", "unk", "-", "?"}
_AGE = re.compile(r"(?i)>?\s*(\d{1,3}(?:[.,]\d+)?)\s*\+?\s*(?:([ymwd])[a-z/. ]*)?")
_A_YEAR = {"y": 1, "m": 12, "w": 52.18, "d": 365.25}
_SEXES = {"female": "F", "woman": "F", "male": "M", "man": "M"}
_DAY_AND_MONTH = r"^(\d{1,2})[-/. ](\d{1,2})[-/. ]\d{2,4}\b"


def standardise_details(reports: pd.DataFrame, *, day_first: bool | None = None) -> pd.DataFrame:
    """Ages in years, sexes as F and M, and dates as 2024-01-31, all still as text."""
    parsers: dict[str, tuple[Callable[[str], str], str]] = {
        "age": (_age, "a number of years, or as in 067Y or 6 months"),
        "sex": (lambda text: _SEXES.get(text.lower(), text.upper()), ""),
    }
    if "date" in reports:
        order = _is_day_first(reports["date"]) if day_first is None else day_first
        parsers["date"] = (lambda text: _date(text, day_first=order), "a day such as 2024-01-31")
    standard = {}
    for name in parsers.keys() & set(reports.columns):
        parse, form = parsers[name]
        known = reports[name].mask(reports[name].str.lower().isin(_UNKNOWN), "")
        standard[name] = known.map(cache(lambda text, parse=parse: text and parse(text))).astype(str)
        if wrong := reports["report_id"][(standard[name] == "") & (known != "")].tolist():
            raise InputError(f"The {name} of report {some(wrong)} cannot be read. Write {form}, or leave it empty.")
    if "patient_id" in reports:  # or all who are "unknown" would be one patient; but NA may be somebody's id
        patients = reports["patient_id"]
        standard["patient_id"] = patients.mask(patients.str.lower().isin(_UNKNOWN - {"na"}), "")
    return reports.assign(**standard)


def _age(text: str) -> str:
    found = _AGE.fullmatch(text)
    return f"{round(float(found[1].replace(',', '.')) / _A_YEAR[(found[2] or 'y').lower()], 2):g}" if found else ""


def _is_day_first(dates: pd.Series) -> bool:
    first, second = (column for _, column in dates.str.extract(_DAY_AND_MONTH).dropna().astype(int).items())
    day_first, month_first = bool((first > 12).any()), bool((second > 12).any())
    if day_first == month_first and (first != second).any():
        example = dates.loc[first.index[first != second]].iloc[0]
        raise InputError(
            f"The date {example} could have its day or its month first, and the other dates "
            "do not settle it. Add --day-first or --month-first."
        )
    return day_first


def _date(text: str, *, day_first: bool) -> str:
    numbers = re.match(_DAY_AND_MONTH, text)
    whole = len(re.findall(r"\d+|[A-Za-z]{3,}", text)) >= 3 or re.fullmatch(r"\d{8}(\d{6})?", text)
    if not whole or (numbers and int(numbers[2 if day_first else 1]) > 12):
        return ""
    with warnings.catch_warnings(action="ignore"):
        day = pd.to_datetime(text, dayfirst=bool(numbers) and day_first, errors="coerce")
    return "" if pd.isna(day) else day.date().isoformat()
