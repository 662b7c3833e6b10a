"""A workspace stops when a file has lost anything, and goes on once the file is back or the loss is accepted."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from conftest import DATA

import hilum
from hilum.errors import InputError

FILES = ["tasks.sqlite", "decisions.sqlite", "studies.sqlite", "reviewers.sqlite", "places.parquet", "images.parquet"]


@pytest.fixture(scope="module")
def _opened(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    shutil.unpack_archive(DATA / "format_1.zip", folder)
    return hilum.Workspace(folder / "site").path


@pytest.fixture
def released(_opened, tmp_path):
    return hilum.Workspace(shutil.copytree(_opened, tmp_path / "site"))


def edit(log, statement):
    with closing(sqlite3.connect(log)) as database:
        database.executescript(f"DROP TRIGGER no_UPDATE; DROP TRIGGER no_DELETE; {statement}")


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("is_deleted", [True, False], ids=["deleted", "emptied"])
def test_a_lost_file_stops_the_workspace_until_it_is_restored(released, name, is_deleted):
    path = released.path / "data" / name
    backup = path.read_bytes()
    path.write_bytes(b"")
    if is_deleted:
        path.unlink()
    with pytest.raises(InputError, match=f"{name} is missing.*Restore it from a backup"):
        hilum.Workspace(released.path)
    path.write_bytes(backup)
    assert hilum.Workspace(released.path).reviewers.names() == ["Ana"]


@pytest.mark.parametrize(("name", "change", "use"), [
    ("tasks.sqlite", lambda site: site.review.withdraw(site.review.log.tasks()[0].name), hilum.Workspace.labels),
    ("reviewers.sqlite", lambda site: site.reviewers.add("Ben"), lambda site: site.reviewers.names()),
    ("images.parquet", lambda site: site.add_images(site.path / "films"), hilum.Workspace.images),
    ("state.json", lambda site: site.add(["No mass."]), hilum.Workspace.reports),
])  # fmt: skip
def test_an_older_copy_is_noticed_even_by_a_running_program(released, name, change, use):
    path = released.path / "data" / name
    older = path.read_bytes()
    change(released)
    path.write_bytes(older)
    with pytest.raises(InputError, match=f"{name} is older"):
        use(released)
    with pytest.raises(InputError, match=r"accept the loss.*inventory\.json"):
        hilum.Workspace(released.path)
    (released.path / "data" / "inventory.json").unlink()
    use(hilum.Workspace(released.path))


@pytest.mark.parametrize(("name", "statement", "message"), [
    ("tasks.sqlite", "DELETE FROM log", "is older"),
    ("tasks.sqlite", "DELETE FROM log WHERE id = 2", "Entry 2 of"),
    ("tasks.sqlite", "UPDATE log SET body = '{\"task' WHERE id = 2", "Entry 2 of"),
    ("tasks.sqlite", "UPDATE log SET body = '{}' WHERE id = 2", "Entry 2 of"),
    ("tasks.sqlite", "UPDATE log SET body = NULL WHERE id = 1", "Entry 1 of"),
    ("decisions.sqlite", "UPDATE log SET body = '[]' WHERE id = 1", "Entry 1 of"),
    ("decisions.sqlite", "UPDATE log SET body = '{}' WHERE id = 1", "damaged entry"),
    ("decisions.sqlite", "UPDATE log SET why = CAST(x'ff5a6f72626c6178' AS TEXT) WHERE id = 1", "Entry 1 of"),
])  # fmt: skip
def test_a_corrupt_row_is_named_and_not_quoted(released, name, statement, message):
    edit(released.path / "data" / name, statement)
    with pytest.raises(InputError, match=message) as error:
        site = hilum.Workspace(released.path)
        site.review.log.tasks()
        site.storage.changes()
    assert name in str(error.value)
    assert "backup" in str(error.value)
    assert "Zorblax" not in str(error.value)


def test_a_damaged_model_reads_nothing_until_it_is_copied_again(released, tmp_path):
    (network,) = released.storage.folder.models.glob("*/model.onnx")
    sound = shutil.copytree(network.parent, tmp_path / "model")
    content = bytearray(network.read_bytes())
    content[len(content) // 2] ^= 1
    network.write_bytes(content)
    with pytest.raises(InputError, match=r"damaged.*hilum reread"):
        released.add(["Left mass."])
    released.reread(model=sound)
    assert released.add(["Left mass."]).new == 1
