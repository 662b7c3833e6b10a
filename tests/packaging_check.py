"""`make package`: hilum works as users install it, outside the checkout, with no constraints, torch or network.

It is installed three times: the wheel with the newest dependencies, the git URL with pip, and at the lowest bounds.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent.resolve()
UV = Path(sys.executable).with_name("uv")
EXAMPLES = ROOT / "examples" / "reports.csv"
OFFLINE = """
import importlib.util, runpy, sys

def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit("hilum used the network")

assert not importlib.util.find_spec("torch")
sys.addaudithook(refuse)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""
OTHER_LIBRARIES = """
import authlib.integrations.starlette_client, hilum.labeling_ui.routes, hilum.labeling_ui.server
import pydicom.pixels, gdcm, openjpeg, neo4j, sacrebleu, scipy.stats, streamlit
"""


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def new_environment(folder, *requirements):
    run(UV, "venv", "--quiet", "--python", sys.executable, folder)
    run(UV, "pip", "install", "--quiet", "--python", folder, "--only-binary", ":all:", *requirements)
    return folder


def use(environment):
    """Returns the labels of the examples."""
    python = environment / "bin/python"
    with tempfile.TemporaryDirectory() as folder:

        def hilum(*arguments):
            return run(python, "-c", OFFLINE, environment / "bin/hilum", *arguments, cwd=folder)

        Path(folder, "reports.csv").write_text("id,text\n007,The heart is enlarged.\n")
        hilum("label", "reports.csv", "--labels", "chexpert", "-o", "labels.xlsx")
        assert "cardiomegaly" in hilum("caption", "labels.xlsx")
        hilum("init", "site")
        hilum("add", "reports.csv", "-w", "site", "--patient-column", "id")
        hilum("export", "dataset", "-w", "site", "--min-subjects", "1", "--with-text")
        refused = subprocess.run(
            [python, "-m", "hilum", "train", "dataset", "-o", "m"], cwd=folder, capture_output=True
        )
        assert b"needs the `train` extra" in refused.stderr
        assert any(environment.glob("lib/*/site-packages/hilum/py.typed"))
        assert any(environment.glob("lib/*/site-packages/hilum/labeling_ui/widgets/case_component/js/main.js"))
        assert any(environment.glob("lib/*/site-packages/hilum/labeling_ui/widgets/case_component/case.css"))
        Path(folder, "imports.py").write_text(OTHER_LIBRARIES)
        run(python, "-c", OFFLINE, "imports.py", cwd=folder)
        return hilum("label", EXAMPLES)


def main(folder):
    run(UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    newest = new_environment(folder / "newest", "pip", wheel)
    labels = use(newest)

    pip = [newest / "bin/python", "-m", "pip", "--quiet"]
    run(*pip, "uninstall", "--yes", "hilum")
    run(*pip, "install", f"git+{ROOT.as_uri()}")
    assert use(newest) == labels

    lowest = new_environment(folder / "lowest", "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml", wheel)
    assert use(lowest) == labels
    print("The wheel, the install from git and the lowest bounds all work, and give the same labels.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
