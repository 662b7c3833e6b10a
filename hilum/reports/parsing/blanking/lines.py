"""The lines of a text as it was given."""

import re

LINE = re.compile(r"[^\r\n]+")
