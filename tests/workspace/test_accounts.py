import shutil

from conftest import DATA

import hilum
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
