"""What `hilum ui` refuses before it starts."""

import pytest
from browser import free_port
from hospital_network import identity_provider

SECRET = "a-secret-of-the-client"


@pytest.fixture(scope="module")
def issuer():
    with identity_provider({}) as address:
        yield address


def test_plain_http_stays_on_this_machine(run):
    run("init", ".")
    refused = run("ui", "--host", "0.0.0.0", "--port", free_port())
    assert "--cert and --key" in refused.stderr


@pytest.mark.parametrize(("options", "secret", "message"), [
    (["--url", "http://hilum.hospital.example"], "", "must begin with https://"),
    (["--url", "hilum.hospital.example"], "", "needs a plain address"),
    (["--url", "https://hospital.example/hilum"], "", "cannot have a path"),
    (["--oidc-client-id", "hilum"], SECRET, "needs both"),
    (["--oidc-client-id", "hilum", "--oidc-issuer", f"https://me:{SECRET}@127.0.0.1"], SECRET, "a plain address"),
    (["--oidc-client-id", "hilum", "--oidc-issuer", "{issuer}"], "", "HILUM_OIDC_CLIENT_SECRET"),
    (["--oidc-client-id", "hilum", "--oidc-issuer", "{issuer}/wrong"], SECRET, "Check --oidc-issuer"),
])  # fmt: skip
def test_a_wrong_address_or_provider_is_refused_without_its_secret(
    site, issuer, run, monkeypatch, options, secret, message
):
    monkeypatch.setenv("HILUM_OIDC_CLIENT_SECRET", secret)
    refused = run("ui", "-w", site.path, "--port", free_port(), *(option.format(issuer=issuer) for option in options))
    assert message in refused.stderr
    assert SECRET not in refused.stderr
