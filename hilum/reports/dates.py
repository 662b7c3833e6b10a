"""Dates as hospital systems write them."""

import re
from datetime import UTC, date, datetime

# HL7's and DICOM's, such as 20240131143000.25+0100. All that follows the day may be left out.
_TIMESTAMP = re.compile(r"(?P<day>\d{8})(?P<time>(?:\d\d){1,3})?(?:\.\d*)?(?P<zone>[-+]\d{4})?")
_YEAR_OR_MONTH = re.compile(r"(?:\d{4}|\d{6})?")
_TWO_DIGIT_YEAR = re.compile(
    r"(?:\d{1,2}[-/. ](?:\d{1,2}|[A-Za-z]{3,})|[A-Za-z]{3,}\.? \d{1,2}),?[-/. ](?P<year>\d\d)(?![\d:])"
)


def iso_from_timestamp(timestamp: str) -> str:
    """Nothing for a timestamp with no day. One that is no timestamp stays, for whoever needs the date to refuse.

    >>> [iso_from_timestamp(text) for text in ("202401311430+0100", "20240131", "202401")]
    ['2024-01-31T14:30:00+01:00', '2024-01-31', '']
    """
    parts = _TIMESTAMP.fullmatch(timestamp)
    if not parts:
        return "" if _YEAR_OR_MONTH.fullmatch(timestamp) else timestamp
    day, time, zone = parts.groups("")
    iso_day = f"{day[:4]}-{day[4:6]}-{day[6:]}"
    if not time:
        return iso_day
    time = time.ljust(6, "0")
    iso_zone = f"{zone[:3]}:{zone[3:]}" if zone else ""
    return f"{iso_day}T{time[:2]}:{time[2:4]}:{time[4:]}{iso_zone}"


def moment_of(iso: str) -> datetime | None:
    """None unless it is ISO 8601. A time with no zone is taken as UTC, so that any two can be compared."""
    try:
        moment = datetime.fromisoformat(iso)
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def age_in_years(birth_iso: str, study_iso: str) -> str:
    """
    >>> age_in_years("1960-02-01", "2024-01-31T14:30:00"), age_in_years("", "2024-01-31")
    ('63', '')
    """
    birth, study = moment_of(birth_iso), moment_of(study_iso)
    if not birth or not study or study < birth:
        return ""
    is_before_birthday = (study.month, study.day) < (birth.month, birth.day)
    return str(study.year - birth.year - is_before_birthday)


def with_century(text: str) -> str:
    """A year of two digits is the last such year that has begun, since no report is from the future.

    >>> with_century("03/14/75 05:10"), with_century("14-Mar-24")
    ('03/14/1975 05:10', '14-Mar-2024')
    """
    short = _TWO_DIGIT_YEAR.match(text)
    if not short:
        return text
    this_year = date.today().year
    year = this_year - (this_year - int(short["year"])) % 100
    return f"{text[: short.start('year')]}{year}{text[short.end() :]}"
