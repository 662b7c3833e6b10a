"""The manual's examples run, and its facts match the product."""

import re
import shlex
import subprocess
import sys

import pytest
from conftest import EXAMPLES, ROOT, SETS

import hilum
from hilum.labeling import load_label_set
from hilum.ontology import SHIPPED, load_ontology

DOCS = ROOT / "docs"
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    ROOT / "benchmarks" / "data" / "README.md",
    *sorted(DOCS.glob("*.md")),
]

LOCAL_LINK = re.compile(r"\]\((?!http)(?P<file>[^)#]*)#?(?P<anchor>[^)]*)\)")
PATH_FROM_ROOT = re.compile(r"(?<![\w./-])(?:hilum|tests|benchmarks|examples|docs|\.ci)/[\w./-]*")
# This also catches a module that is named without its path from the root.
QUOTED_SOURCE_FILE = re.compile(r"`([\w./-]+\.(?:py|lark))`")


def page_name(page):
    return page.relative_to(ROOT).as_posix()


def read(page):
    return page.read_text(encoding="utf-8")


def code_blocks(page, *languages):
    """The language and the code of each block, in order."""
    any_language = "|".join(languages)
    return re.findall(rf"```({any_language})\n(.*?)```", read(page), re.DOTALL)


def anchors(page):
    """What GitHub makes of the page's headings."""
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def run_commands(script, run):
    for line in script.splitlines():
        words = shlex.split(line, comments=True)
        if not words:
            continue
        program, *arguments = words
        assert program in ("hilum", "python")
        result = run(*arguments) if program == "hilum" else subprocess.run([sys.executable, *arguments])
        assert result.returncode == 0, result.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if code_blocks(page, "sh", "python")], ids=page_name)
def test_the_examples_run(page, run, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES.parent)
    for language, code in code_blocks(page, "sh", "python"):
        if language == "python":
            exec(code, {})
        else:
            run_commands(code, run)


def test_the_example_label_works(tmp_path):
    _, query = code_blocks(DOCS / "cypher.md", "cypher")[0]
    (tmp_path / "large.cypher").write_text(query)
    labels = hilum.label(["Large effusion.", "No effusion."], labels=tmp_path)
    assert labels["large"].tolist() == [1, 0]


def test_the_example_numeric_label_works(tmp_path):
    _, query = code_blocks(DOCS / "cypher.md", "cypher")[1]
    (tmp_path / "size.cypher").write_text(query)
    labels = hilum.label("New 9 mm nodule in the right upper lobe.", labels=tmp_path)
    assert labels["size"].item() == 9


def test_the_example_turtle_loads(tmp_path):
    prefixes = re.findall(r"@prefix.*\n", read(SHIPPED / "lungs.ttl"))
    examples = [code for _, code in code_blocks(DOCS / "ontology.md", "turtle")]
    (tmp_path / "site.ttl").write_text("".join(prefixes + examples))
    assert load_ontology([SHIPPED, tmp_path]).reviews[0].phrase == "blunting"


@pytest.mark.parametrize("set_name", SETS)
def test_every_definition_is_shown(set_name):
    text = read(DOCS / "labels.md")
    for label in load_label_set(set_name).labels:
        assert f"| `{label.column}` | {label.definition} |" in text


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    for link in LOCAL_LINK.finditer(read(page)):
        target = page.parent / link["file"] if link["file"] else page
        assert target.exists()
        if link["anchor"]:
            assert link["anchor"] in anchors(target)


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_every_source_path_exists(page):
    text = read(page)
    paths = {*PATH_FROM_ROOT.findall(text), *QUOTED_SOURCE_FILE.findall(text)}
    missing = [path for path in sorted(paths) if not (ROOT / path).exists()]
    assert missing == []
