import getpass
import shlex
import shutil

import pandas as pd
import pytest
from conftest import DATA

import hilum
from hilum.errors import InputError
from hilum.workspace.accounts import Role


def test_keys_are_hashed_and_revocable(site, run):
    key = run("reviewers", "add", "Di", "-w", site.path).stdout.strip()
    session = site.reviewers.sign_in(key)
    assert site.reviewers.signed_in(session) == "Di"

    stored = (site.storage.folder.data / "reviewers.sqlite").read_bytes()
    assert key.encode() not in stored
    assert session.encode() not in stored

    run("reviewers", "revoke", "Di", "-w", site.path)
    assert site.reviewers.signed_in(session) is None
    assert site.reviewers.sign_in(key) is None


def test_a_link_signs_in_once(site):
    link = site.reviewers.one_time_key("Ana")
    assert site.reviewers.sign_in(link)
    assert hilum.Workspace(site.path).reviewers.sign_in(link) is None


def test_nothing_but_a_key_signs_in(site):
    session = site.reviewers.sign_in(site.keys["Ana"])
    for secret in (session, "", "wrong"):
        assert site.reviewers.sign_in(secret) is None


def test_a_new_key_keeps_the_role(site):
    site.reviewers.add("Di", "reader")
    site.reviewers.add("di")
    site.reviewers.add("Ed")
    assert site.reviewers.role_of("Di") is Role.READER
    assert site.reviewers.role_of("Ed") is Role.RADIOLOGIST
    assert site.reviewers.names() == ["Ana", "Ben", "Cy", "Di", "Ed"]
    assert site.reviewers.names(at_least=Role.RADIOLOGIST) == ["Ana", "Ben", "Cy", "Ed"]


def test_accounts_of_the_first_release_keep_all_that_they_could_do(tmp_path):
    shutil.unpack_archive(DATA / "format_1.zip", tmp_path)
    reviewers = hilum.Workspace(tmp_path / "site").reviewers
    reviewers.add("Ben")
    assert reviewers.accounts() == [("Ana", "admin", True, None), ("Ben", "radiologist", True, None)]


def test_a_role_is_changed_and_listed_and_holds_for_an_open_session(site, run):
    session = site.reviewers.sign_in(run("reviewers", "add", "Di", "--role", "admin", "-w", site.path).stdout)
    assert site.reviewers.permit(session, Role.ADMIN) == "Di"
    assert "Di" not in site.reviewers.curators()
    run("reviewers", "role", "Di", "reader", "-w", site.path)
    assert site.reviewers.permit(session, Role.READER) == "Di"
    with pytest.raises(InputError, match="needs the role radiologist"):
        site.reviewers.permit(session, Role.RADIOLOGIST)
    run("reviewers", "add", "Cy", "--login", "cy@hospital.example", "-w", site.path)
    listed = run("reviewers", "list", "-w", site.path).stdout.splitlines()
    assert listed[2:] == ["Cy\tadmin, who curates\tcy@hospital.example", "Di\treader"]
    assert site.reviewers.sign_in(site.keys["Cy"]) is None


@pytest.mark.parametrize(("arguments", "message"), [
    (["add", "Di", "--role", "boss"], "no role 'boss'"),
    (["add", "Di", "--role", "reader", "--curates"], "does not curate"),
    (["add", "Di", "--curates"], "give the role admin"),
    (["add", "Di", "--login", " "], "Give the login"),
    (["add", "Ben", "--login", "ANA@hospital.example"], "already the login of Ana"),
    (["role", "Anna", "admin"], "Unknown reviewer 'Anna'"),
])  # fmt: skip
def test_a_refused_change_changes_nothing(site, run, arguments, message):
    site.reviewers.add_login("Ana", "ana@hospital.example")
    before = site.reviewers.accounts()
    assert message in run("reviewers", *arguments, "-w", site.path).stderr
    assert site.reviewers.accounts() == before
    assert site.reviewers.sign_in(site.keys["Ben"])


@pytest.mark.parametrize("user", ["Dr O'Neil", "-x"])
def test_the_printed_hint_lets_the_owner_back_in(run, tmp_path, monkeypatch, user):
    monkeypatch.setenv("LOGNAME", user)
    site = hilum.Workspace.init(tmp_path / "St Mary's site", extractor="lexicon")
    site.reviewers.add("Ana", "admin")
    hint = run("reviewers", "revoke", "Ana", "-w", site.path).stderr.partition("run: hilum ")[2]
    key = run(*shlex.split(hint)).stdout
    assert site.reviewers.permit(site.reviewers.sign_in(key), Role.ADMIN) == user


def test_the_log_shows_each_change_of_access_and_no_secret(site, run):
    key = site.reviewers.add("Di", "reader")
    site.reviewers.sign_in(key)
    site.reviewers.set_role("Di", "admin")
    site.reviewers.revoke("Di")
    run("reviewers", "log", "-w", site.path, "-o", "log.csv")
    owner = getpass.getuser()
    assert pd.read_csv("log.csv").drop(columns="at").to_numpy().tolist()[-4:] == [
        [owner, "command", "add", "Di: reader, with a new key"],
        ["Di", "app", "sign in", "with a key"],
        [owner, "command", "change role", "Di: admin"],
        [owner, "command", "revoke", "Di"],
    ]
    assert "change role" in run("reviewers", "log", "-w", site.path).stdout
