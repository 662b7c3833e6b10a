"""The one definition of a word, shared by the parser, the terms, the markup and both extractors."""

import re

WORD = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+|_+|\S")
MAX_WORDS = 80  # a longer sentence is read in parts, so that each fits the extractor's window
