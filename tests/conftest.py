"""Fixtures and helpers that the tests of several folders share."""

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
from PIL import Image

import hilum
from hilum.cli import main
from hilum.ontology import Linker, load_ontology

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "reports.csv"
DATA = ROOT / "tests" / "data"
HILUM = Path(sys.executable).with_name("hilum")
SETS = ["zhang2023", "chexpert", "wu2020", "nih14"]
CURATION_REPORTS = [
    "Blunting of the left costophrenic angle.",
    "Small left pleural effusion.",
    "Small pericardial effusion.",
    "There is a small left zorblax.",
    "Scarring at the left apex.",
    "Scarring at the right base.",
    "Left hemothorax.",
    "Old rib fracture.",
]

_SITE_REPORTS = 120
_SLOW_FIXTURES = {"neo4j_server", "new_page"}
_SLOWEST_FOLDERS = {"vision", "labeling_ui"}
_LOCAL_URL = re.compile(r"(blob:)?https?://127\.0\.0\.1:\d{4,}/|data:")

if "PYTEST_XDIST_WORKER" in os.environ:  # torch's threads would spin against the other workers
    os.environ["OMP_NUM_THREADS"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses among the tests
def pytest_collection_modifyitems(items):
    """A test that needs Neo4j or a browser is slow. Slow files come first, so that the workers finish together."""
    for item in items:
        if _SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path.parent.name not in _SLOWEST_FOLDERS, item.path not in slow_files))


def need(*programs):
    """Skip the test without these programs. In CI, fail it."""
    missing = [program for program in programs if not shutil.which(program)]
    if not missing:
        return
    reason = f"this test needs {' and '.join(missing)} on the PATH"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def linker():
    return Linker(load_ontology())


@pytest.fixture(params=["bert", "lexicon"], scope="session")
def extractor(request):
    return request.param


@pytest.fixture
def empty_folder(monkeypatch, tmp_path):
    """Work in an empty folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Run the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["hilum", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        stdout, stderr = capsys.readouterr()
        code = stop.value.code
        if isinstance(code, str):  # Python would print this message, and exit with 1
            return subprocess.CompletedProcess(arguments, 1, stdout, code)
        return subprocess.CompletedProcess(arguments, code, stdout, stderr)

    return run_command


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    from neo4j_server import PASSWORD, Neo4jServer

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
    """The Neo4j server, emptied."""
    neo4j_server.empty()
    return neo4j_server


@pytest.fixture(params=["embedded", pytest.param("neo4j", marks=pytest.mark.slow)])
def graph(request):
    """The address of an empty store of each kind."""
    if request.param == "embedded":
        return "embedded"
    return request.getfixturevalue("server").url


@pytest.fixture
def new_page():
    """Opens a browser of its own for each reviewer, and checks that none of them asks any other host for anything."""
    from playwright.sync_api import sync_playwright

    need("chromium")
    requested = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def open_page():
            context = browser.new_context(
                ignore_https_errors=True, viewport={"width": 1400, "height": 1000}, reduced_motion="reduce"
            )
            page = context.new_page()
            page.on("request", lambda request: requested.append(request.url))
            return page

        yield open_page
        browser.close()
    assert [url for url in requested if not _LOCAL_URL.match(url)] == []


def radiograph(seed, *, spot=False, side=64):
    """Noise, with a bright square as the planted finding."""
    pixels = np.random.default_rng(seed).integers(0, 120, (side, side), np.uint8)
    pixels[0, 0] = 255
    if spot:
        pixels[side // 4 : 3 * side // 4, side // 8 : side // 2] = 230
    return Image.fromarray(pixels)


def _site_report(number):
    text = "The lungs are clear. Heart size is normal."
    if number % 3 == 0:
        text = "The heart is enlarged. No pneumothorax."
    if number % 5 == 0:
        text += " Small left effusion."
    patient = number // 2
    return {
        "report_id": f"r{number}",
        "patient_id": f"p{patient}",
        "sex": "FM"[patient % 2],
        "age": 20 + patient,
        "ward": "ab"[patient // 2 % 2],
        "text": text,
    }


@pytest.fixture(scope="session")
def _pictured(tmp_path_factory):
    """The folder that `site` is a copy of."""
    folder = tmp_path_factory.mktemp("pictured")
    films = folder / "films"
    films.mkdir()
    for number in range(_SITE_REPORTS):
        radiograph(number, spot=number % 3 == 0).save(films / f"r{number}.png")
    reports = pd.DataFrame([_site_report(number) for number in range(_SITE_REPORTS)])
    hilum.Workspace.init(folder, extractor="lexicon").add(reports, images=films)
    return folder


@pytest.fixture
def site(_pictured, tmp_path):
    """120 reports of 60 patients. Every third has cardiomegaly, which its image shows, and every fifth an effusion.

    Its reviewers are Ana, Ben and Cy, admins who curate, whose access keys are in `site.keys`.
    """
    site = hilum.Workspace(shutil.copytree(_pictured, tmp_path / "site"))
    site.keys = {name: site.reviewers.add(name, "admin", curates=True) for name in ("Ana", "Ben", "Cy")}
    return site


@pytest.fixture(scope="session")
def _curation_folder(tmp_path_factory):
    workspace = hilum.Workspace.init(tmp_path_factory.mktemp("curation"))
    workspace.add(CURATION_REPORTS, own_patients=True)
    workspace.reviewers.add("ana")
    return workspace.path


@pytest.fixture
def curation_site(_curation_folder, tmp_path):
    """The `CURATION_REPORTS`, numbered from 1 and read by the BERT. Its only reviewer, ana, decides alone."""
    return hilum.Workspace(shutil.copytree(_curation_folder, tmp_path / "site"))
