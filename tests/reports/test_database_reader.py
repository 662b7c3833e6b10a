"""SQLite files, and queries on a real PostgreSQL."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import traceback
from contextlib import closing
from pathlib import Path

import pytest
from conftest import need
from hospital_files import CLEAR, EFFUSION, written

import hilum
from hilum.errors import InputError
from hilum.reports import read_reports

pytestmark = pytest.mark.usefixtures("empty_folder")

PASSWORD = "hunter2-hunter2"
TABLES = f"""
    CREATE TABLE note (note_id integer, person_id numeric(9, 1), note_date date, note_title text, note_text text);
    INSERT INTO note VALUES (1, 7, '2024-03-01', 'XR CHEST', '{EFFUSION}'), (2, NULL, NULL, 'Letter', '{CLEAR}');
    CREATE TABLE other (id integer, report text);
"""
NOTES = [["1", "7", "2024-03-01", EFFUSION], ["2", "", "", CLEAR]]


def sqlite_file(name, script):
    with closing(sqlite3.connect(name)) as connection:
        connection.executescript(script)
    return Path(name)


@pytest.fixture(scope="module")
def postgresql():
    """The address of a server of its own, on a free port."""
    installed = [str(folder) for folder in Path("/usr/lib/postgresql").glob("*/bin")]
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        patch.setenv("PATH", os.pathsep.join([*installed, os.environ["PATH"]]))
        need("initdb", "pg_ctl", "psql", "openssl")
        user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if user:
            shutil.chown(folder, user)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        address = f"postgresql://reader:{PASSWORD}@127.0.0.1:{port}/postgres"

        def call(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text(PASSWORD)
        call("initdb", "data", "-U", "reader", "--pwfile=password", "--auth=scram-sha-256", "-E", "UTF8", "--no-sync")
        certificate = "-subj /CN=db -addext subjectAltName=IP:127.0.0.1 -keyout data/server.key -out data/server.crt"
        call("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *certificate.split())
        with Path(folder, "data", "postgresql.conf").open("a") as settings:
            settings.write("ssl = on\n")
        call("pg_ctl", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "-t", "300", "start")
        try:
            call("psql", address, "-c", TABLES)
            yield address
        finally:
            call("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def address(request):
    return str(sqlite_file("a.db", TABLES)) if request.param == "sqlite" else request.getfixturevalue("postgresql")


def notes(source):
    return read_reports(source)[["report_id", "patient_id", "date", "text"]].to_numpy().tolist()


def test_omops_note_table_needs_no_options(address):
    assert notes(hilum.Database(address)) == NOTES


def test_a_query_through_label_and_add(address, run):
    query = "SELECT * FROM note WHERE note_title LIKE '%CHEST%' AND note_title <> ':x';"
    labeled = run("label", address, "--sql", query, "--extractor", "lexicon")
    assert len(labeled.stdout.splitlines()) == 2

    hilum.Workspace.init("site", extractor="lexicon")
    added = run("add", address, "--sql", written("a.sql", f"-- Chests\n{query}\n"), "-w", "site")
    assert "New: 1." in added.stderr
    assert PASSWORD not in labeled.stderr + added.stderr
    assert not any(PASSWORD.encode() in path.read_bytes() for path in Path("site").rglob("*") if path.is_file())


def test_more_rows_than_one_fetch_and_none(address):
    numbers = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 12000)"
    assert len(read_reports(hilum.Database(address, f"{numbers} SELECT id, 'Clear.' AS text FROM n"))) == 12_000
    assert read_reports(hilum.Database(address, "SELECT * FROM other")).empty


@pytest.mark.parametrize("query", ["DELETE FROM note", "DELETE FROM note RETURNING *", "DROP TABLE note"])
def test_a_query_only_reads(address, query):
    with pytest.raises(InputError, match="may only read"):
        read_reports(hilum.Database(address, query))
    assert notes(hilum.Database(address)) == NOTES


def everything_said(database):
    with pytest.raises(InputError) as error:
        read_reports(database)
    return "".join(traceback.format_exception(error.value)) + repr(database)


def test_a_failed_query_names_a_wrong_column_but_no_value(address, caplog):
    assert "nonesuch" in everything_said(hilum.Database(address, "SELECT nonesuch FROM note"))
    fails_on_text = "CAST(note_text AS integer)" if "://" in address else "json_extract('{}', note_text)"
    said = everything_said(hilum.Database(address, f"SELECT {fails_on_text} FROM note"))
    assert "effusion" not in said
    assert not caplog.records
    assert PASSWORD not in said


@pytest.mark.slow
def test_postgresql_streams_through_a_cursor(postgresql):
    assert len(read_reports(hilum.Database(postgresql, "SELECT name AS text FROM pg_cursors WHERE name <> ''"))) == 1


@pytest.mark.slow
def test_the_password_may_be_in_the_environment(postgresql, monkeypatch):
    database = hilum.Database(postgresql.replace(f":{PASSWORD}", ""))
    assert "HILUM_DATABASE_PASSWORD" in everything_said(database)
    monkeypatch.setenv("HILUM_DATABASE_PASSWORD", PASSWORD)
    assert notes(database) == NOTES


@pytest.mark.slow
@pytest.mark.parametrize(("old", "new", "cause"), [
    ("@", "-wrong@", "password authentication failed"),
    ("@", "@x@", "address cannot be read"),
    ("@127.0.0.1:", "@127.0.0.1:port", "address cannot be read"),
    ("postgresql:", "postgresql+psycopg2cffi:", "needs the driver"),
    ("postgresql:", "jdbc:postgresql:", "address cannot be read"),
    ("://", ":/", "address cannot be read"),
    ("postgresql:", "nonesuch:", "no kind of database"),
])  # fmt: skip
def test_no_failure_shows_the_password(postgresql, old, new, cause):
    said = everything_said(hilum.Database(postgresql.replace(old, new)))
    assert cause in said
    assert PASSWORD not in said


@pytest.mark.parametrize("arguments", [
    [f"host=127.0.0.1 port=1 password={PASSWORD}"],
    ["host=127.0.0.1", f"password={PASSWORD}"],
    [f"postgresql:/reader:{PASSWORD}@127.0.0.1:1/ris"],
    [f"postgresql//reader:{PASSWORD}@127.0.0.1:1/ris"],
    [f"postgresql://127.0.0.1:1/ris;password={PASSWORD}"],
    [f"postgresql://127.0.0.1:1/ris?password=a&{PASSWORD}=b"],
    [f"Server=127.0.0.1;Pwd={PASSWORD}"],
])  # fmt: skip
def test_the_command_never_echoes_a_malformed_address(run, arguments):
    said = run("label", *arguments).stderr
    assert "address" in said
    assert PASSWORD not in said


def test_a_file_may_be_named_like_an_address(run):
    assert (
        run("label", written("me@ward.csv", f"id,text\n7,{CLEAR}\n"), "--extractor", "lexicon").stdout.count("\n") == 2
    )


def answer(address, query):
    return read_reports(hilum.Database(address, query))["text"].item()


@pytest.mark.slow
@pytest.mark.parametrize(("options", "encrypted"), [
    ("sslmode=disable", "false"),
    ("sslmode=prefer", "true"),
    ("sslmode=require&application_name=hilum", "true"),
    ("sslmode=verify-full&sslrootcert={data}/server.crt", "true"),
])  # fmt: skip
def test_sslmode_decides_the_encryption(postgresql, options, encrypted):
    data = answer(postgresql, "SELECT current_setting('data_directory') AS text")
    query = "SELECT ssl::text AS text FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    assert answer(f"{postgresql}?{options.format(data=data)}", query) == encrypted


@pytest.mark.slow
@pytest.mark.parametrize(("options", "cause"), [
    ("sslmode=verify-full", "Check the address's sslmode and sslrootcert"),
    ("sslmode=verify-ca", "CERTIFICATE_VERIFY_FAILED"),
    ("sslmode=verify-ca&sslrootcert=gone.pem", "Give PEM files as sslrootcert"),
    ("sslmode=yes", "unknown sslmode"),
    ("keepalives=1", "has an option other than"),
])  # fmt: skip
def test_an_option_that_cannot_be_met_is_not_blamed_on_the_password(postgresql, options, cause):
    said = everything_said(hilum.Database(f"{postgresql}?{options}"))
    assert cause in said
    assert "HILUM_DATABASE_PASSWORD" not in said


@pytest.mark.parametrize("name", ["a.sqlite", "a.txt", "a b#?.db"])
def test_the_one_table_of_reports_in_a_sqlite_file_of_any_name(name):
    script = """
        CREATE TABLE wards (name);
        CREATE TABLE "x rays" (id, report);
        INSERT INTO "x rays" VALUES ('007', x'4e6f');
    """
    assert read_reports(sqlite_file(name, script))[["report_id", "text"]].to_numpy().tolist() == [["007", "No"]]


@pytest.mark.parametrize(("make", "cause"), [
    (lambda: [sqlite_file("a.db", "CREATE TABLE a (text); CREATE TABLE b (text);")], "several tables"),
    (lambda: [sqlite_file("a.db", "CREATE TABLE wards (name);")], "no table with a report column (wards)"),
    (lambda: [written("a.csv", "text\nClear.\n"), "--sql", "SELECT 1"], "not a SQLite file"),
    (lambda: ["a.db", "--sql", "SELECT 1"], "does not exist"),
    (lambda: ["a.db", "b.db", "--sql", "SELECT 1"], "read by itself"),
])  # fmt: skip
def test_what_is_refused_says_why(run, make, cause):
    assert cause in run("label", *make()).stderr
