"""Edits of a real report for scoring.py: those that keep its meaning, and those that put one error into it.

The MeSH codes and the text decide which reports an edit suits. hilum's own reading never does.
"""

import random
import re
from collections.abc import Callable

# Each phrase may become its partner.
SYNONYMS = [
    ("cardiomegaly", "cardiac enlargement"),
    ("is enlarged", "is increased in size"),
    ("heart size", "cardiac size"),
    ("within normal limits", "unremarkable"),
    ("there is no", "there is no evidence of"),
    ("pleural effusion", "pleural fluid collection"),
    ("hyperexpanded", "hyperinflated"),
    ("low lung volumes", "hypoinflated lungs"),
    ("degenerative changes", "degenerative disease"),
    ("opacity", "opacification"),
    ("scarring", "scar"),
    ("atelectasis", "atelectatic change"),
    ("tortuous", "unfolded"),
    ("bibasilar", "bilateral basal"),
    ("stable", "unchanged"),
    ("mild", "slight"),
    ("mildly", "slightly"),
    ("noted", "seen"),
    ("identified", "demonstrated"),
    ("may represent", "could reflect"),
    ("consistent with", "compatible with"),
]
# By the start of a MeSH code: the words by which a report speaks of it, and a sentence that states it.
FINDINGS = {
    "cardiomegaly": ("cardiomeg|heart|cardiac", "The heart is enlarged."),
    "pleural effusion": ("effusion|fluid", "There is a small left pleural effusion."),
    "pneumothorax": ("pneumothora", "There is a right pneumothorax."),
    "pulmonary atelectasis": ("atelecta|collapse", "There is atelectasis at the left base."),
    "nodule": ("nodul", "A nodule is seen in the right upper lobe."),
    "fractures": ("fracture", "There is a fracture of the left sixth rib."),
    "hernia, hiatal": ("hernia", "A hiatal hernia is present."),
    "pulmonary edema": ("edema", "There is pulmonary edema."),
    "scoliosis": ("scolio|curv", "There is scoliosis of the spine."),
}
_OTHER_SIDE = {"left": "right", "right": "left"}
_OTHER_GRADE = {"mild": "severe", "mildly": "severely", "small": "large", "moderate": "mild", "severe": "mild"}
_COMPARING = re.compile(r"(?i)stable|change|prior|previous|compar|again|remain|persist|new|interval|similar|creas")
_COMPARISONS = [
    "No significant change from the prior study.",
    "The appearance is stable.",
    "Compared with the previous radiograph, the lungs are better aerated.",
]
_STABLE_BEFORE_NOUN = re.compile(r"(?i)\b(?:stable|unchanged),? (?=(?!and|in|from|since|with)[a-z])")

Edit = Callable[[str, str, random.Random], str | None]  # of a text and its codes. None if it does not suit them


def reworded(text: str, rng: random.Random) -> str:
    """With synonyms, and one of its sentences said again."""
    for first, second in SYNONYMS:
        text = _swapped(text, {first: second} if first in text.lower() else {second: first})
    return f"{text} {rng.choice(_sentences(text))}"


def false_finding(text: str, codes: str, rng: random.Random) -> str | None:
    """The sentences that denied it are taken out."""
    words, sentence = FINDINGS[rng.choice([code for code in FINDINGS if code not in codes])]
    if any(re.search(words, own, re.I) and not re.search(r"(?i)\bno|without|neg", own) for own in _sentences(text)):
        return None
    return f"{_without(words, text)} {sentence}"


def missed_finding(text: str, codes: str, rng: random.Random) -> str | None:
    coded = [words for code, (words, _) in FINDINGS.items() if code in codes]
    return _without(rng.choice(coded), text) if coded else None


def wrong_site(text: str, codes: str, rng: random.Random) -> str | None:
    """The side of a curve of the spine is where it is convex, and not where it lies."""
    sided = [code for code in codes.split(";") if re.search("/(left|right)", code) and "scoliosis" not in code]
    is_one_sided = ("left" in text.lower()) != ("right" in text.lower())
    return _swapped(text, _OTHER_SIDE) if sided and is_one_sided else None


def wrong_grade(text: str, codes: str, rng: random.Random) -> str | None:
    is_graded = any(f"/{grade}" in codes and grade in text.lower() for grade in _OTHER_GRADE)
    return _swapped(text, _OTHER_GRADE) if is_graded else None


def invented_comparison(text: str, codes: str, rng: random.Random) -> str | None:
    if _COMPARING.search(text.replace("degenerative change", "")):
        return None
    if "cardiomegaly" in codes:
        return f"{text} Cardiomegaly has worsened."
    return f"{text} {rng.choice(_COMPARISONS)}"


def missed_comparison(text: str, codes: str, rng: random.Random) -> str | None:
    edited = _STABLE_BEFORE_NOUN.sub("", text)
    still_compares = _COMPARING.search(edited.replace("degenerative change", ""))
    return None if edited == text or still_compares else edited


ERRORS: list[Edit] = [false_finding, missed_finding, wrong_site, wrong_grade, invented_comparison, missed_comparison]


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.) +", text.strip())


def _without(words: str, text: str) -> str:
    return " ".join(sentence for sentence in _sentences(text) if not re.search(words, sentence, re.IGNORECASE))


def _swapped(text: str, replacements: dict[str, str]) -> str:
    def replacement(found: re.Match[str]) -> str:
        new = replacements[found[0].lower()]
        return new.capitalize() if found[0][0].isupper() else new

    return re.sub(rf"(?i)\b(?:{'|'.join(replacements)})\b", replacement, text)
