"""A hospital's servers, on loopback: an OpenID Connect provider, and nginx as the manual sets it up."""

import json
import re
import secrets
import subprocess
import threading
import time
from base64 import b64encode
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from browser import is_listening
from conftest import ROOT, need
from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT_ID = "hilum"
CLIENT_SECRET = "a-secret-of-the-client"
_NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
    {server}
}}"""


class _Provider(BaseHTTPRequestHandler):
    """The authorisation code flow, for one client. Its page has a button for each account, and no password."""

    def do_GET(self):
        issuer = self.server.issuer
        match urlsplit(self.path).path:
            case "/.well-known/openid-configuration":
                paths = {
                    "issuer": "",
                    "authorization_endpoint": "/ask",
                    "token_endpoint": "/token",
                    "jwks_uri": "/key",
                }
                self._answer(json.dumps({name: issuer + path for name, path in paths.items()}))
            case "/key":
                self._answer(json.dumps(self.server.keys.as_dict(private=False)))
            case "/ask":
                buttons = "".join(f"<button name=sub value={name}>{name}</button>" for name in self.server.accounts)
                self._answer(f"<form method=post>{buttons}</form>", "text/html")
            case _:
                self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self._give_token(form)
        else:
            self._give_code(dict(parse_qsl(urlsplit(self.path).query)) | form)

    def log_message(self, *_):
        pass

    def _give_code(self, asked):
        assert (asked["client_id"], asked["response_type"], asked["prompt"]) == (CLIENT_ID, "code", "login")
        code = secrets.token_urlsafe()
        self.server.asked_by_code[code] = asked
        self.send_response(HTTPStatus.SEE_OTHER)
        self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")
        self.end_headers()

    def _give_token(self, form):
        asked = self.server.asked_by_code.pop(form["code"])
        assert self.headers["Authorization"] == "Basic " + b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        assert form["redirect_uri"] == asked["redirect_uri"]
        now = int(time.time())
        claims = {"iss": self.server.issuer, "aud": CLIENT_ID, "iat": now, "exp": now + 600}
        claims |= {"sub": asked["sub"], "nonce": asked["nonce"], **self.server.accounts[asked["sub"]]}
        id_token = jwt.encode({"alg": "RS256"}, claims, self.server.keys)
        self._answer(json.dumps({"token_type": "Bearer", "access_token": "unused", "id_token": id_token}))

    def _answer(self, body, media_type="application/json"):
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", media_type)
        self.end_headers()
        self.wfile.write(body.encode())


@contextmanager
def identity_provider(claims_by_subject):
    """Gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Provider) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.accounts = claims_by_subject
        server.keys = KeySet([RSAKey.generate_key()])
        server.asked_by_code = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server.issuer
        finally:
            server.shutdown()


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
        while not is_listening(port):
            assert nginx.poll() is None
            time.sleep(0.05)
        yield
    finally:
        nginx.terminate()
        nginx.wait()
