"""What real reports do to single words: typos, masks, other numbers, and words that nobody has seen."""

import random
import re
import string

MASK = "XXXX"  # what de-identification leaves of a word
_MASK_CHANCE = 0.02
_TYPO_CHANCE = 0.02
_MIN_LETTERS_FOR_TYPO = 5
# Words whose loss changes no annotation.
_MASKABLE = {"the", "a", "is", "are", "seen", "noted", "there", "in", "of", "evidence", "again", "appears", "prior"}
_LETTERS = re.compile(r"[A-Za-z]+")
_ASIDE_CHANCE = 0.06
_VERB = re.compile(r"\b(?:is|are|has|have) ")
# These change no annotation. Without them, the model would take any word between "is" and a feature for "not".
_ASIDES = (
    "in fact", "indeed", "actually", "also", "again", "however", "of course", "in addition", "likewise", "on review",
    "in any case", "evidently", "otherwise", "moreover", "once more", "therefore", "at present", "by contrast",
)  # fmt: skip
_OTHER_LENGTH_CHANCE = 0.5
_LENGTH = re.compile(r"\d+(?:\.\d+)?(?= ?[cm]m\b)")
_LONGEST_MM = 120

_CONSONANTS = "bcdfglmnprstvz"
_VOWELS = "aeiou"
_ENDINGS = ("", "", "n", "sis", "ma", "tion", "l")
_MIN_SYLLABLES = 2
_MAX_SYLLABLES = 4


def with_noise(text: str, rng: random.Random, *, masks: bool) -> str:
    """The text with a typo here and there and, if `masks`, with some of its small words masked."""

    def noisy_word(match: re.Match[str]) -> str:
        word = match[0]
        draw = rng.random()
        if masks and draw < _MASK_CHANCE and word.lower() in _MASKABLE:
            return MASK
        if draw > 1 - _TYPO_CHANCE and len(word) >= _MIN_LETTERS_FOR_TYPO:
            return _with_typo(word, rng)
        return word

    return _LETTERS.sub(noisy_word, text)


def with_asides(text: str, rng: random.Random) -> str:
    """Now and then with a few idle words after a verb."""
    return _VERB.sub(lambda verb: f"{verb[0]}{rng.choice(_ASIDES)} " if rng.random() < _ASIDE_CHANCE else verb[0], text)


def with_other_lengths(text: str, rng: random.Random) -> str:
    """No tag depends on how long something is."""

    def other_length(length: re.Match[str]) -> str:
        if rng.random() > _OTHER_LENGTH_CHANCE:
            return length[0]
        mm = rng.randint(1, rng.choice([9, _LONGEST_MM]))
        return f"{mm / 10:g}" if rng.random() < _OTHER_LENGTH_CHANCE else str(mm)

    return _LENGTH.sub(other_length, text)


def invented_word(rng: random.Random) -> str:
    word = ""
    for _ in range(rng.randint(_MIN_SYLLABLES, _MAX_SYLLABLES)):
        word += rng.choice(_CONSONANTS) + rng.choice(_VOWELS)
    return word + rng.choice(_ENDINGS)


def _with_typo(word: str, rng: random.Random) -> str:
    position = rng.randrange(1, len(word) - 1)
    before = word[:position]
    letter = word[position]
    after = word[position + 1 :]
    swapped = before + after[0] + letter + after[1:]
    dropped = before + after
    doubled = before + letter + letter + after
    mistyped = before + rng.choice(string.ascii_lowercase) + after
    return rng.choice([swapped, dropped, doubled, mistyped])
