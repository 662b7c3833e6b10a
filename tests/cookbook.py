"""The queries of docs/cookbook.md, for the tests that run them."""

import re

from conftest import ROOT

_PAGE = (ROOT / "docs" / "cookbook.md").read_text()
_QUERIES = re.findall(r"```cypher\n(.*?)```", _PAGE, re.DOTALL)

COOKBOOK = dict(enumerate(_QUERIES, start=1))  # by the number that each has on the page
PARAMETERS = {"disorder": "cardiomegaly", "age": 65}
