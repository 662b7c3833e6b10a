"""Which of an HL7 message's observations (OBX) hold the report's text, in a file or in a table's cell."""

STUDY_UID_CODE = "113014"
_TEXT_TYPES = ("TX", "FT", "ST", "")


def is_report_text(value_type: str, code: str) -> bool:
    """From OBX-2 and OBX-3.

    >>> is_report_text("TX", "GDT"), is_report_text("CE", "DX"), is_report_text("ST", STUDY_UID_CODE)
    (True, False, False)
    """
    return value_type in _TEXT_TYPES and code != STUDY_UID_CODE
