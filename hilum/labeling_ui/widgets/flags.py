"""An error's remedy may name a command's flag. On a page it names the control that does the same."""

import re

CONTROLS = {
    "--text-column": "Report text",
    "--id-column": "Report id",
    "--patient-column": "Patient",
    "--date-column": "Date",
    "--day-first": "Day first",
    "--month-first": "Month first",
    "--join-rows": "Rows that share an id are parts of one report",
    "--replace": "Replace known reports that differ",
    "--min-subjects": "The fewest patients",
    "--with-text": "Include the reports' text",
    "--overwrite": "Replace a dataset of this name",
}

_FLAG = re.compile(r"(?<![^\s(`])(--[a-z][a-z-]+|-w\b)(?: NAME\b)?")
_END_OF_SENTENCE = re.compile(r"(?<=[.?])\s+(?=[A-Z`])")
_ASK = "Ask whoever runs hilum for you."


def without_flags(message: str) -> str:
    """A remedy that no page offers is left to whoever runs hilum.

    >>> without_flags("It has no report column. Name it with --text-column.")
    'It has no report column. Name it with “Report text”.'
    >>> without_flags("It has several tables. Choose the reports with --sql QUERY.")
    'It has several tables. Ask whoever runs hilum for you.'
    """
    if not _FLAG.search(message):
        return message
    cause, *remedies = _END_OF_SENTENCE.split(message)
    possible = [remedy for remedy in remedies if CONTROLS.keys() >= set(_FLAG.findall(remedy))]
    sentences = [cause, *possible] if possible == remedies else [cause, *possible, _ASK]
    return _FLAG.sub(_control_for, " ".join(sentences))


def _control_for(flag: re.Match[str]) -> str:
    return f"“{CONTROLS.get(flag[1], flag[1].lstrip('-'))}”"
