"""hilum reads English. Other languages share its medical words, so "Kein Pneumothorax" would be a pneumothorax."""

import re
from collections.abc import Container
from functools import cache
from typing import Any

from hilum.reports.parsing.records import ADDENDUM, Role, Sentence

_WORD = re.compile(r"[^\W\d_]{2,}")
_SIGNATURE = re.compile(r"Dr\.?(?: \S+){1,4}")
_ASK_FROM_UNKNOWN_SHARE = 0.25  # of the words; English reports have few, and the library is slow to load
_FOREIGN_FROM_ODDS = 8  # against English, which terse reports full of Latin hardly look like
_GRAMMAR = {"no", "the", "is", "of", "with", "and"}
# Denials that are no English word. One is enough, since the library cannot tell the language of a few Latin terms.
_FOREIGN_DENIAL = re.compile(
    r"\b(?:kein|keinen?|ohne|nicht|geen|zonder|ingen|inga|aucune?|pas de?|nessuna?|senza|assenza|aus[eê]ncia|não|brak"
    r"|bez|yok|tidak)\b"
)
_CHARACTERS_SEEN = 2_000
_NOT_IN_REPORTS = ("la", "an", "oc", "ext", "eo", "ia", "vo")  # they would take Latin terms for their own


def is_foreign(text: str, english_words: Container[str]) -> bool:
    text = text[:_CHARACTERS_SEEN].lower()
    if _FOREIGN_DENIAL.search(text):
        return True
    words = _WORD.findall(text)
    unknown = [word for word in words if word not in english_words]
    if not unknown or len(unknown) < _ASK_FROM_UNKNOWN_SHARE * len(words):
        return False
    if len(unknown) == 1 and not _GRAMMAR.isdisjoint(words):  # a site's own term, as in "No zorblax"
        return False
    probabilities = dict(_identifier().rank(" ".join(words)))
    return bool(max(probabilities.values()) > _FOREIGN_FROM_ODDS * probabilities["en"])


def without_foreign_footer(sentences: list[Sentence], english_words: Container[str]) -> list[Sentence]:
    """A bilingual hospital's notice below the signature is set aside, though in doubt."""
    roles = [Role.BOILERPLATE if _SIGNATURE.fullmatch(sentence.text) else sentence.role for sentence in sentences]
    if Role.FILM not in roles or Role.BOILERPLATE not in roles[roles.index(Role.FILM) :]:
        return sentences
    signature = roles.index(Role.BOILERPLATE, roles.index(Role.FILM))
    above = " ".join(sentence.text for sentence in sentences[:signature] if sentence.role is Role.FILM)
    if _GRAMMAR.isdisjoint(_WORD.findall(above.lower())) or is_foreign(above, english_words):
        return sentences
    return sentences[:signature] + [
        sentence._replace(role=Role.BOILERPLATE, is_doubtful=True)
        if sentence.role is Role.FILM and sentence.section != ADDENDUM and is_foreign(sentence.text, english_words)
        else sentence
        for sentence in sentences[signature:]
    ]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([language for language in identifier.labels if language not in _NOT_IN_REPORTS])
    return identifier
