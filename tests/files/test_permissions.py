"""What hilum writes is its owner's alone, or a group's, and a killed process leaves no draft."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd
import pytest
from conftest import DATA

import hilum
from hilum.files import write_table

GROUP = 54321
SHARE = "chgrp -R {group} site && chmod -R g+rwX,o= site && find site -type d -exec chmod g+s {{}} +"

# Two members of the group and a stranger use the workspace in turn. Root goes first, and so imports all that they need.
AS_SEVERAL_USERS = """
import os, sys
import hilum

def use(name):
    site = hilum.Workspace("site")
    site.add(site.reports().assign(report_id=name).head(1))
    site.reviewers.add(name)
    site.review.create(name, readers=[name], who=name)
    site.export("site/data/datasets/shared", min_subjects=1, overwrite=True)
    return len(site.labels())

use("Root")
sys.executable = "/bin/true"  # for the process that watches an export, since this Python may be root's alone
for user, group, name in [(1001, sys.argv[1], "Ben"), (1002, sys.argv[1], "Cy"), (1003, 1003, "Dee")]:
    os.setgroups([int(group)])
    os.setegid(user)
    os.seteuid(user)
    try:
        print(use(name))
    except hilum.HilumError as error:
        print(error)
    os.seteuid(0)
"""

KILLED_WHILE_WRITING = """
import os, signal, sys
from pathlib import Path
from hilum.files.atomic_writes import replacing_without_trace
from hilum.workspace.folder import Folder

with replacing_without_trace(Path("dataset")) as draft, Folder(Path("site")).uploading() as uploads:
    draft.write_text("Zorblax")
    (uploads / "reports.csv").write_text("Zorblax")
    os.killpg(0, signal.SIGKILL)
"""


@pytest.fixture(autouse=True)
def _usual_umask(empty_folder):
    before = os.umask(0o022)
    yield
    os.umask(before)


def modes_in(folder):
    return {stat.filemode(path.stat().st_mode) for path in (Path(folder), *Path(folder).rglob("*"))}


def used_workspace():
    site = hilum.Workspace.init("site", extractor="lexicon")
    site.add(["Cardiomegaly.", "No mass.", "Left mass."], own_patients=True)
    site.reviewers.add("Ana")
    site.review.create("t", readers=["Ana"])
    site.export("dataset", min_subjects=1)
    write_table(site.evidence(), Path("evidence.csv"))
    return site


@pytest.mark.parametrize(("mode_of_place", "modes"), [
    (0o755, {"drwx------", "-rw-------"}),
    (0o2775, {"drwx------", "-rw-------"}),  # open to everyone, so nobody chose it for patient data
    (0o2770, {"drwxrws---", "-rw-rw----"}),
    (0o2750, {"drwxr-s---", "-rw-r-----"}),
])  # fmt: skip
def test_data_and_exports_are_private_outside_a_groups_folder(tmp_path, mode_of_place, modes):
    tmp_path.chmod(mode_of_place)
    used_workspace()
    assert modes_in("site/data") == modes_in("dataset") == modes
    assert modes_in("evidence.csv") < modes


def test_a_file_that_is_replaced_keeps_its_permissions():
    Path("labels.csv").touch(0o644)
    write_table(pd.DataFrame({"a": [1]}), Path("labels.csv"))
    assert modes_in("labels.csv") == {"-rw-r--r--"}


def test_a_released_workspace_is_closed_when_it_is_opened():
    shutil.unpack_archive(DATA / "format_1.zip")
    Path("site/data/link").symlink_to(Path("labels.csv").resolve())
    hilum.Workspace("site")
    Path("site/data/link").unlink()
    assert modes_in("site/data") == {"drwx------", "-rw-------"}
    assert modes_in("labels.csv") == {"-rw-r--r--"}


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as several users")
def test_the_members_of_a_group_take_turns_and_nobody_else_gets_in(monkeypatch):
    with tempfile.TemporaryDirectory() as place:  # pytest's own folders are closed to other users
        Path(place).chmod(0o755)
        monkeypatch.chdir(place)
        used_workspace()
        subprocess.run(SHARE.format(group=GROUP), shell=True, check=True)
        result = subprocess.run([sys.executable, "-c", AS_SEVERAL_USERS, str(GROUP)], capture_output=True, text=True)
    assert result.stderr == ""
    first, second, stranger = result.stdout.splitlines()
    assert (first, second) == ("5", "6")
    assert "Permission denied" in stranger


@pytest.mark.slow
def test_a_killed_export_or_upload_leaves_no_text():
    killed = subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING], start_new_session=True)
    assert killed.returncode == -signal.SIGKILL
    deadline = time.monotonic() + 60
    while (left := [name for _, _, names in os.walk(".") for name in names]) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert left == []
