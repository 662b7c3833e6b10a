"""`make package`: a wheel, and an install from git, each work outside the checkout, with no torch or network."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT, UV = Path(__file__).parent.parent.resolve(), Path(sys.executable).with_name("uv")
OFFLINE = """
import importlib.util, runpy, sys

def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        raise SystemExit("hilum used the network")

assert not importlib.util.find_spec("torch")
sys.addaudithook(refuse)
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


def run(*command, **options):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def use(folder, site):
    def hilum(*arguments):
        return run(folder / "env/bin/python", "-c", OFFLINE, folder / "env/bin/hilum", *arguments, cwd=folder)

    assert "007,,,1," in hilum("label", "reports.csv", "--labels", "chexpert")
    hilum("init", site)
    hilum("add", "reports.csv", "-w", site, "--patient-column", "id")
    hilum("export", f"{site}-set", "-w", site, "--min-subjects", "1", "--with-text")
    assert "cardiomegaly" in hilum("caption", f"{site}-set/labels.csv")
    refused = subprocess.run(
        [folder / "env/bin/hilum", "train", f"{site}-set", "-o", "m"], cwd=folder, capture_output=True
    )
    assert b"needs the `train` extra" in refused.stderr
    assert any(folder.glob("env/lib/*/site-packages/hilum/py.typed"))


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    python = folder / "env/bin/python"
    (folder / "reports.csv").write_text("id,text\n007,The heart is enlarged.\n")
    run(UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
    run(UV, "venv", "--quiet", "--python", sys.executable, folder / "env")
    run(
        UV,
        "pip",
        "install",
        "--quiet",
        "--python",
        python,
        "--constraint",
        ROOT / "constraints.txt",
        "pip",
        *folder.glob("*.whl"),
    )
    use(folder, "wheel")
    run(python, "-m", "pip", "uninstall", "--quiet", "--yes", "hilum")
    run(python, "-m", "pip", "install", "--quiet", f"git+{ROOT.as_uri()}")
    use(folder, "git")
    print("The wheel and the install from git both work.")
