"""A hospital's servers, on loopback: an OpenID Connect provider, and nginx as the manual sets it up."""

import re
import socket
import subprocess
import threading
import time
from contextlib import contextmanager

import jinja2
import oidc_provider_mock
from conftest import ROOT, need
from werkzeug.serving import make_server

_NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    {server}
}}"""
_PLAIN_LAYOUT = {"_base.html": "{% block content %}{% endblock %}"}  # the provider's own takes its style from a CDN


@contextmanager
def identity_provider(claims_by_subject):
    """Gives its address."""
    users = [oidc_provider_mock.User(sub=subject, claims=claims) for subject, claims in claims_by_subject.items()]
    provider = oidc_provider_mock.app(user_claims=users, require_nonce=True)
    provider.jinja_loader = jinja2.ChoiceLoader([jinja2.DictLoader(_PLAIN_LAYOUT), provider.jinja_loader])
    server = make_server("127.0.0.1", 0, provider, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def reverse_proxy(folder, port, app_port):
    need("nginx", "openssl")
    self_sign = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=127.0.0.1"]
    subprocess.run([*self_sign, "-out", "cert.pem", "-keyout", "key.pem"], cwd=folder, check=True, capture_output=True)
    server = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "serving.md").read_text(), re.DOTALL)[1]
    server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8501", f":{app_port}")
    (folder / "nginx.conf").write_text(_NGINX.format(server=server.replace("/etc/hilum", str(folder))))
    nginx = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        while not _is_listening(port):
            assert nginx.poll() is None
            time.sleep(0.05)
        yield
    finally:
        nginx.terminate()
        nginx.wait()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
