"""hilum reads English. Other languages share its medical words, so "Kein Pneumothorax" would be a pneumothorax."""

import re
from collections.abc import Container
from functools import cache
from typing import Any

_WORD = re.compile(r"[^\W\d_]{2,}")
_ASK_FROM_UNKNOWN_SHARE = 0.25  # of the words; English reports have few, and the library is slow to load
_FOREIGN_FROM_ODDS = 8  # against English, which terse reports full of Latin hardly look like
_GRAMMAR = {"no", "the", "is", "of", "with", "and"}
_CHARACTERS_SEEN = 2_000
_NOT_IN_REPORTS = ("la", "an", "oc", "ext", "eo", "ia", "vo")  # they would take Latin terms for their own


def is_foreign(text: str, english_words: Container[str]) -> bool:
    text = text[:_CHARACTERS_SEEN].lower()
    words = _WORD.findall(text)
    unknown = [word for word in words if word not in english_words]
    if not unknown or len(unknown) < _ASK_FROM_UNKNOWN_SHARE * len(words):
        return False
    if len(unknown) == 1 and not _GRAMMAR.isdisjoint(words):  # a site's own term, as in "No zorblax"
        return False
    probabilities = dict(_identifier().rank(" ".join(words)))
    return bool(max(probabilities.values()) > _FOREIGN_FROM_ODDS * probabilities["en"])


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages([language for language in identifier.labels if language not in _NOT_IN_REPORTS])
    return identifier
