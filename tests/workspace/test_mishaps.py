"""A full disk, Ctrl-C, damage and moves each give a clear message, and lose nothing."""

import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial

import pandas as pd
import pytest
from conftest import EXAMPLES, HILUM

import hilum
from hilum.errors import HilumError

SITE_REPORTS = 120
WITH_THE_EXAMPLES = SITE_REPORTS + 300
INTERRUPTED = 128 + signal.SIGINT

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


def assert_fails_clearly(command, cause, preexec_fn=None):
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, preexec_fn=preexec_fn)
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
    assert result.returncode == 1


def limit_file_size(most_bytes):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))


@pytest.mark.slow
@pytest.mark.parametrize(("most_bytes", "reports_kept"), [
    pytest.param(5_000, SITE_REPORTS, id="at the batch"),
    pytest.param(300_000, WITH_THE_EXAMPLES, id="at the graph"),
])  # fmt: skip
def test_a_full_disk(site, most_bytes, reports_kept):
    assert_fails_clearly([HILUM, "add", EXAMPLES, "-w", site.path], "space", partial(limit_file_size, most_bytes))
    assert len(site.labels()) == reports_kept
    assert site.add(EXAMPLES).total == WITH_THE_EXAMPLES


@pytest.mark.slow
def test_a_full_disk_leaves_an_earlier_workbook_as_it_was(site, tmp_path):
    workbook = tmp_path / "out" / "labels.xlsx"
    workbook.parent.mkdir()
    workbook.write_text("earlier")
    site.labels()  # builds the graph, which would not fit either
    command = [HILUM, "labels", "--matrix", workbook, "-w", site.path]
    assert_fails_clearly(command, "labels.xlsx", partial(limit_file_size, 5_000))
    assert [path.read_text() for path in workbook.parent.iterdir()] == ["earlier"]


@pytest.mark.slow
def test_a_read_only_folder(site):
    assert_fails_clearly([sys.executable, "-c", READ_ONLY, "add", EXAMPLES, "-w", site.path], "Read-only file system")
    assert len(site.labels()) == SITE_REPORTS


@pytest.mark.slow
def test_ctrl_c(site, tmp_path):
    texts = [f"A {size} mm nodule." for size in range(30_000)]
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(tmp_path / "many.csv", index=False)
    command = [HILUM, "add", tmp_path / "many.csv", "-w", site.path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as adder:
        while adder.poll() is None and not any(site.storage.folder.unfinished.glob("[!.]*")):
            time.sleep(0.01)
        adder.send_signal(signal.SIGINT)
        message = adder.stderr.read()
    assert adder.returncode == INTERRUPTED
    assert "Nothing is lost" in message
    assert "Traceback" not in message
    assert len(site.labels()) == SITE_REPORTS


def cut_in_half(content):
    return content[: len(content) // 2]


def zeroed_after_the_start(content):
    return content[:9000].ljust(len(content), b"\0")


@pytest.mark.slow
@pytest.mark.parametrize("damage", [cut_in_half, zeroed_after_the_start])
def test_a_damaged_graph_is_built_again(site, damage, caplog):
    before = site.labels()
    (graph_file,) = site.storage.folder.index.glob("*.lbug")
    graph_file.write_bytes(damage(graph_file.read_bytes()))
    assert site.labels().equals(before)
    assert "damaged" in caplog.text


@pytest.mark.parametrize(("pattern", "remedy"), [
    ("batches/*/reports.parquet", "Restore it from a backup"),
    ("index/*/Finding.parquet", "Delete its folder"),
    ("tasks.sqlite", "restore it from a backup"),
    ("state.json", "Restore it from a backup"),
])  # fmt: skip
def test_any_other_damaged_file_is_named(site, pattern, remedy):
    site.review.create("t", readers=["Ana"])
    damaged = next(site.storage.folder.data.glob(pattern))
    damaged.write_bytes(b"damage" * 99)
    with pytest.raises(HilumError, match=f"{damaged.name}.*{remedy}"):
        hilum.Workspace(site.path).labels()


@pytest.mark.slow
def test_a_moved_workspace_keeps_its_reviews_and_images(site, tmp_path):
    site.review.create("t", readers=["Ana"], query="MATCH (r:Report {id: 'r0'}) RETURN r.id")
    site.review.open("t").answer("Ana", "r0", {"mass": 1})
    moved = hilum.Workspace(shutil.move(site.path, tmp_path / "ünï côde [1]"))
    assert moved.labels()["mass"][0] == 1
    assert moved.images()["image"][0] == str(moved.path / "films" / "r0.png")
    assert moved.add(EXAMPLES).total == WITH_THE_EXAMPLES
