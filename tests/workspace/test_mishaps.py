"""A full disk, Ctrl-C, damage and moves each give a clear message, and lose nothing."""

import resource
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from conftest import EXAMPLES, HILUM

import hilum
from hilum.errors import HilumError

# As on a read-only volume, which permissions cannot stand in for when the tests run as root.
READ_ONLY = """
import errno, os, sys
from hilum.cli import main

def refuse(event, arguments):
    makes = event == "os.mkdir" and not os.path.isdir(arguments[0])
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (makes or writes) and "site" in str(arguments[0]):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(arguments[0]))

sys.addaudithook(refuse)
main()
"""


def fails_clearly(command, cause, **options):
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)
    assert result.returncode == 1 and cause in result.stderr and "Traceback" not in result.stderr, result.stderr


@pytest.mark.parametrize("most_bytes", [5_000, 300_000])
def test_a_full_disk_at_the_batch_or_at_the_graph(site, most_bytes):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    fails_clearly([HILUM, "add", EXAMPLES, "-w", site.folder.path], "space", preexec_fn=limit)
    assert len(site.labels()) == (120 if most_bytes == 5_000 else 420)
    assert site.add(EXAMPLES).total == 420


def test_a_read_only_folder(site):
    fails_clearly([sys.executable, "-c", READ_ONLY, "add", EXAMPLES, "-w", site.folder.path], "Read-only file system")
    assert len(site.labels()) == 120


def test_ctrl_c(site, tmp_path):
    texts = [f"A {n} mm nodule." for n in range(30_000)]
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(tmp_path / "many.csv", index=False)
    with subprocess.Popen(
        [HILUM, "add", tmp_path / "many.csv", "-w", site.folder.path], stderr=subprocess.PIPE, text=True
    ) as adder:
        while adder.poll() is None and not any(site.folder.unfinished.glob("[!.]*")):
            time.sleep(0.01)
        adder.send_signal(signal.SIGINT)
        message = adder.stderr.read()
    assert adder.returncode == 130 and "Nothing is lost" in message and "Traceback" not in message
    assert len(site.labels()) == 120


@pytest.mark.parametrize("damage", [lambda own: own[: len(own) // 2], lambda own: own[:9000] + bytes(len(own) - 9000)])
def test_a_damaged_graph_is_built_again(site, damage, caplog):
    before, (graph,) = site.labels(), site.folder.index.glob("*.lbug")
    graph.write_bytes(damage(graph.read_bytes()))
    assert site.labels().equals(before) and "damaged" in caplog.text


@pytest.mark.parametrize(("pattern", "remedy"), [
    ("batches/*/reports.parquet", "Restore it from a backup"),
    ("index/*/Finding.parquet", "Delete it"),
    ("tasks.sqlite", "restore it from a backup"),
    ("state.json", "Restore it from a backup"),
])  # fmt: skip
def test_any_other_damaged_file_is_named(site, pattern, remedy):
    site.review.create("t", readers=["Ana"])
    next(site.folder.data.glob(pattern)).write_bytes(b"damage" * 99)
    with pytest.raises(HilumError, match=remedy):
        hilum.Workspace(site.folder.path).labels()


def test_a_moved_workspace_keeps_its_reviews_and_images(site, tmp_path):
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'r0'}) RETURN r.id")
    site.review.open("t").answer("Ana", "r0", {"mass": 1})
    moved = hilum.Workspace(shutil.move(site.folder.path, tmp_path / "ünï côde [1]"))
    assert moved.labels()["mass"][0] == 1
    assert moved.images()["image"][0] == str(moved.folder.path / "films" / "r0.png")
    assert moved.add(EXAMPLES).total == 420
