import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings
from neo4j_server import PASSWORD, Neo4jServer
from PIL import Image
from playwright.sync_api import sync_playwright

import hilum
from hilum.cli import main
from hilum.ontology import Linker, load_ontology

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "reports.csv"
HILUM = Path(sys.executable).with_name("hilum")
SETS = ["zhang2023", "chexpert", "wu2020", "nih14"]

if "PYTEST_XDIST_WORKER" in os.environ:  # torch's threads would spin against the other workers
    os.environ["OMP_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slow files first, so that the workers finish together."""
    slow = ("vision", "pages", "faults", "finetuning", "workers", "stores")
    items.sort(key=lambda item: not item.path.stem.endswith(slow))


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {' and '.join(missing)} on the PATH")


@pytest.fixture(scope="session")
def linker():
    return Linker(load_ontology())


@pytest.fixture(params=["bert", "lexicon"], scope="session")
def extractor(request):
    return request.param


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hilum", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        failed = isinstance(stop.value.code, str)
        return subprocess.CompletedProcess(
            arguments, 1 if failed else stop.value.code, out, stop.value.code if failed else err
        )

    return run


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    need("java", "mvn")
    server = Neo4jServer(tmp_path_factory.mktemp("neo4j"))
    server.start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_PASSWORD", PASSWORD)
        patch.delenv("NEO4J_USERNAME", raising=False)
        yield server
    server.stop()


@pytest.fixture
def server(neo4j_server):
    neo4j_server.empty()
    return neo4j_server


@pytest.fixture(params=["embedded", "neo4j"])
def graph(request):
    """The address of an empty store of each kind."""
    return "embedded" if request.param == "embedded" else request.getfixturevalue("server").url


@pytest.fixture
def new_page():
    """Opens a browser of its own for each reviewer, and checks that none of them asks any other host for anything."""
    need("chromium")
    requested = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def new_page():
            page = browser.new_context(ignore_https_errors=True, viewport={"width": 1400, "height": 1000}).new_page()
            page.on("request", lambda request: requested.append(request.url))
            return page

        yield new_page
        browser.close()
    assert [url for url in requested if not re.match(r"(blob:)?https?://127\.0\.0\.1:\d{4,}/|data:", url)] == []


def radiograph(seed, *, spot=False, side=64):
    """Noise, with a bright square as the planted finding."""
    pixels = np.random.default_rng(seed).integers(0, 120, (side, side), np.uint8)
    pixels[0, 0] = 255
    if spot:
        pixels[side // 4 : 3 * side // 4, side // 8 : side // 2] = 230
    return Image.fromarray(pixels)


@pytest.fixture(scope="session")
def _pictured(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictured")
    wordings = ["The heart is enlarged. No pneumothorax.", "The lungs are clear. Heart size is normal."]
    rows = [
        (
            f"r{n}",
            f"p{n // 2}",
            "FM"[n // 2 % 2],
            20 + n // 2,
            "ab"[n // 4 % 2],
            wordings[n % 3 > 0] + " Small left effusion." * (n % 5 == 0),
        )
        for n in range(120)
    ]
    (folder / "films").mkdir()
    for n in range(120):
        radiograph(n, spot=n % 3 == 0).save(folder / "films" / f"r{n}.png")
    reports = pd.DataFrame(rows, columns=["report_id", "patient_id", "sex", "age", "ward", "text"])
    hilum.Workspace.init(folder, extractor="lexicon").add(reports, images=folder / "films")
    return folder


@pytest.fixture
def site(_pictured, tmp_path):
    """120 reports of 60 patients. Every third has cardiomegaly, which its image shows, and every fifth an effusion."""
    site = hilum.Workspace(shutil.copytree(_pictured, tmp_path / "site"))
    site.keys = {name: site.reviewers.add(name) for name in ("Ana", "Ben", "Cy")}
    return site
