"""Which answers of the hospital's sign-in become a session."""

import time

import pytest

from hilum.errors import InputError
from hilum.labeling_ui.hospital_sign_in import session_for


@pytest.fixture
def reviewers(site):
    site.reviewers.add_login("Kim", "kim@hospital.example")
    site.reviewers.add_login("Lee", "aB3")
    return site.reviewers


def answer(**changes):
    claims = {"sub": "aB3", "email": "Kim@Hospital.example", "email_verified": True, "nonce": "n", "iat": time.time()}
    return claims | {"is_logged_in": True} | changes


@pytest.mark.parametrize(("claim", "name"), [("email", "Kim"), ("sub", "Lee")])
def test_an_answer_gives_one_session(reviewers, claim, name):
    claims = answer()
    assert reviewers.signed_in(session_for(reviewers, claims, claim)) == name
    assert session_for(reviewers, claims, claim) is None


def test_an_old_answer_or_none_gives_no_session(reviewers):
    assert session_for(reviewers, answer(iat=time.time() - 3600), "email") is None
    assert session_for(reviewers, {"is_logged_in": False}, "email") is None


@pytest.mark.parametrize(("claim", "changes", "message"), [
    ("email", {"email_verified": False}, "has not verified"),
    ("email", {"email_verified": "false"}, "has not verified"),
    ("email", {"email_verified": None}, "has not verified"),
    ("email", {"email": None}, "did not give your email"),
    ("email", {"email": "\N{KELVIN SIGN}im@hospital.example"}, "has no account"),
    ("sub", {"sub": "ab3"}, "has no account"),
    ("sub", {"sub": "Ana"}, "has no account"),  # a reviewer's name is not a login
])  # fmt: skip
def test_anyone_else_is_told_why_not(reviewers, claim, changes, message):
    with pytest.raises(InputError, match=message):
        session_for(reviewers, answer(**changes), claim)


def test_a_revoked_login_is_refused(reviewers):
    reviewers.revoke("Kim")
    with pytest.raises(InputError, match="has no account"):
        session_for(reviewers, answer(), "email")
