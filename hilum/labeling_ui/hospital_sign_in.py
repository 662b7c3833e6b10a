"""OpenID Connect. Streamlit speaks it; hilum sets it up, and turns each answer into one session of a listed account."""

import json
import os
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx2

from hilum.errors import InputError, reason_of
from hilum.labeling_ui.addresses import check_url
from hilum.workspace.accounts import Reviewers

CLAIM_SETTING = "login_claim"  # hilum's own, in Streamlit's [auth] section

_SECRET_VARIABLE = "HILUM_OIDC_CLIENT_SECRET"
_METADATA_PATH = "/.well-known/openid-configuration"
_WAIT_SECONDS = 10
# Streamlit remembers an answer for 30 days, by when the hospital may have closed the account.
_SECONDS_THAT_AN_ANSWER_HOLDS = 600


@dataclass(frozen=True, slots=True, kw_only=True)
class Provider:
    metadata_url: str
    client_id: str
    client_secret: str = field(repr=False)
    claim: str  # the one that holds an account's login
    redirect_uri: str

    def streamlit_secrets(self) -> dict[str, Any]:
        auth = {
            "server_metadata_url": self.metadata_url,
            "client_id": self.client_id,
            "client_secret": self.client_secret,
            "redirect_uri": self.redirect_uri,
            "cookie_secret": secrets.token_urlsafe(32),  # hilum's own sessions are what outlasts a restart
            "client_kwargs": {"prompt": "login"},  # at a shared desk, the provider remembers the last person
            CLAIM_SETTING: self.claim,
        }
        return {"auth": auth}


def provider_at(issuer: str | None, client_id: str | None, claim: str, app_address: str) -> Provider:
    """Refuses now what would otherwise fail at a reviewer's first sign-in."""
    if not issuer or not client_id:
        raise InputError("The hospital's sign-in needs both --oidc-issuer and --oidc-client-id.")
    check_url(issuer, "--oidc-issuer")
    client_secret = os.environ.get(_SECRET_VARIABLE, "").strip()
    if not client_secret:
        raise InputError(
            f"The hospital's sign-in needs the client's secret. Put it in the variable {_SECRET_VARIABLE}."
        )
    metadata_url = issuer.removesuffix(_METADATA_PATH).rstrip("/") + _METADATA_PATH
    _check_metadata(metadata_url)
    return Provider(
        metadata_url=metadata_url,
        client_id=client_id,
        client_secret=client_secret,
        claim=claim,
        redirect_uri=f"{app_address}oauth2callback",
    )


def _check_metadata(url: str) -> None:
    remedy = "Check --oidc-issuer, or leave it out to serve those who have a key."
    try:
        metadata = httpx2.get(url, timeout=_WAIT_SECONDS).raise_for_status().json()
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise InputError(f"{url} cannot be read ({reason_of(error)}). {remedy}") from error
    if not isinstance(metadata, dict) or "authorization_endpoint" not in metadata:
        raise InputError(f"{url} does not describe an OpenID Connect provider. {remedy}")


def session_for(reviewers: Reviewers, claims: Mapping[str, Any], claim: str) -> str | None:
    """A session's token, if the provider has only just given these claims and they have not been used before."""
    if not claims.get("is_logged_in") or time.time() - claims["iat"] > _SECONDS_THAT_AN_ANSWER_HOLDS:
        return None
    remedy = "Whoever runs hilum for you can have it ask for something else."
    login = claims.get(claim)
    if not login or not isinstance(login, str):
        raise InputError(f"The hospital's sign-in did not give your {claim}. {remedy}")
    if claim == "email" and claims.get("email_verified") not in (True, "true"):
        raise InputError(f"The hospital's sign-in has not verified that {login} is yours. {remedy}")
    proof = json.dumps([claims["sub"], claims["iat"], claims.get("nonce")])
    return reviewers.sign_in_login(login, proof)
