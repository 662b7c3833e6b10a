"""Take a tokenizer's traces out of a text. Blanks stand in for them, so that every other character keeps its place."""

import re

_SPECIAL_TOKEN = re.compile(
    r"<\|\w+\|>|</?s>|<(?:pad|bos|eos|start_of_turn|end_of_turn)>|\[(?:CLS|SEP|PAD|BOS|EOS)\]", re.IGNORECASE
)
_SPLIT_DECIMAL = re.compile(r"(\d+) \. (\d+)(?= ?[cm]m\b)")


def without_special_tokens(generated: str) -> str:
    """In a radiologist's report, `<s>` would be HTML for text that is struck out.

    >>> without_special_tokens("<s>Mass.<|eot_id|>").split()
    ['Mass.']
    """
    return _SPECIAL_TOKEN.sub(lambda token: " " * len(token[0]), generated)


def with_whole_decimals(text: str) -> str:
    """
    >>> with_whole_decimals("a 1 . 5 cm nodule")
    'a   1.5 cm nodule'
    """
    return _SPLIT_DECIMAL.sub(r"  \1.\2", text)
