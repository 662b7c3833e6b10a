import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from neo4j_server import PASSWORD, Neo4jServer

from hilum.cli import main
from hilum.ontology import Linker, load_ontology

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "reports.csv"
HILUM = Path(sys.executable).with_name("hilum")
SETS = ["zhang2023", "chexpert", "wu2020", "nih14"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")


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
