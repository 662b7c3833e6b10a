import hilum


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
