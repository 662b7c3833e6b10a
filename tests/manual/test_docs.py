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

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, *languages):
    return re.findall(rf"```({'|'.join(languages)})\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "sh", "python")], ids=lambda page: page.name)
def test_the_examples_run(page, run, tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES.parent)
    for language, code in blocks(page, "sh", "python"):
        if language == "python":
            exec(code, {})
            continue
        for program, *arguments in filter(None, (shlex.split(line, comments=True) for line in code.splitlines())):
            assert program in ("hilum", "python")
            result = run(*arguments) if program == "hilum" else subprocess.run([sys.executable, *arguments])
            assert result.returncode == 0, result.stderr


def test_the_example_label_and_the_sites_turtle_work(tmp_path):
    (tmp_path / "large.cypher").write_text(blocks(ROOT / "docs" / "cypher.md", "cypher")[0][1])
    assert hilum.label(["Large effusion.", "No effusion."], labels=tmp_path)["large"].tolist() == [1, 0]
    prefixes = "".join(re.findall(r"@prefix.*\n", (SHIPPED / "lungs.ttl").read_text()))
    (tmp_path / "site.ttl").write_text(
        prefixes + "".join(code for _, code in blocks(ROOT / "docs" / "ontology.md", "turtle"))
    )
    assert load_ontology([SHIPPED, tmp_path]).reviews[0].phrase == "blunting"


def test_every_definition_is_shown():
    page = (ROOT / "docs" / "labels.md").read_text()
    labels = [label for name in SETS for label in load_label_set(name).labels]
    assert not [label.column for label in labels if f"| `{label.column}` | {label.definition} |" not in page]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
