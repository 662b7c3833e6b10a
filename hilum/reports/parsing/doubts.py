"""Signs that a report cannot be read safely, so that it is flagged and not guessed at."""

import re
from collections.abc import Sequence
from itertools import pairwise

from hilum.reports.parsing.blanking import blank_out
from hilum.reports.parsing.blanking.hl7 import is_hl7
from hilum.reports.parsing.blanking.json_object import is_json
from hilum.reports.parsing.blanking.tick_boxes import UNTICKED
from hilum.reports.parsing.records import Role, Sentence

# Signs of a format whose order's diagnosis would be read as a finding, each with what it is and what to do.
NOT_PROSE = {
    r"[\r\n]\v? *MSH\|\^~": "an HL7 message. Save the messages alone in a .hl7 file",
    r'"resourceType"\s*:\s*"': "FHIR's JSON. Save the resources alone in a .json or .ndjson file",
    r"""xmlns(?::\w+)?=["'](?:http://hl7\.org/fhir|urn:hl7-org:v2xml)["']""": (
        "FHIR or HL7 in XML. Export FHIR as JSON, or HL7 with its usual | separators"
    ),
    r"1\.2\.840\.10008\.5\.1\.4\.1\.1\.88\.\d+": "a DICOM structured report. Give the DICOM file, named .dcm",
}
_NOT_PROSE = re.compile("|".join(NOT_PROSE))
# A box whose option is not known, a row of three or more cells, or text that may be struck out.
_UNREAD_LAYOUT = re.compile(rf"{UNTICKED}|¦|(?i:</?(?:s|del|strike)>)")
_RTF_STRIKE = re.compile(r"\\striked?1?\b")
_BREAKS_OFF = re.compile(r"(?i)\b(?:(?:is|are) no|(?:evidence|signs?) (?:of|for)|without|or)(?: \(cont[a-z. ]*\))?$")
_TODAY = re.compile(
    r"(?i)\b(?:since (?:which|when|then)|now|(?:has|have) (?:since|developed|appeared)|(?:is|are) new)\b"
)
_YES = re.compile(r"(?i)(?:(?:answer|reply|response|a) ?[:-] ?)?yes\b")


def is_code(given: str) -> bool:
    """Whether it is a message or a document whose words could not be picked out."""
    if _NOT_PROSE.search(given):
        return True
    if is_hl7(given) or is_json(given):
        return blank_out(given) == given
    return given.startswith("{\\rtf") and bool(_RTF_STRIKE.search(given))


def has_unreadable_findings(sentences: Sequence[Sentence]) -> bool:
    may_be_findings = (sentence for sentence in sentences if sentence.role is Role.FILM or sentence.is_doubtful)
    if any(_UNREAD_LAYOUT.search(sentence.text) for sentence in may_be_findings):
        return True
    return any(_breaks_off(*pair) or _is_answered_yes(*pair) for pair in pairwise(sentences))


def speaks_of_today(text: str, role: Role) -> bool:
    """Whether words about an earlier study go on to what has changed since."""
    return role is Role.COMPARISON and bool(_TODAY.search(text))


def _breaks_off(sentence: Sentence, following: Sentence) -> bool:
    """As "There is no" before a page's header: what it denies comes later, and would be read as present."""
    return following.role in (Role.BOILERPLATE, Role.TECHNIQUE) and bool(_BREAKS_OFF.search(sentence.text[-50:]))


def _is_answered_yes(sentence: Sentence, following: Sentence) -> bool:
    """Then the finding may be named only in the clinician's question."""
    return sentence.role is Role.HISTORY and bool(_YES.match(following.text))
