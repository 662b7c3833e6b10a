"""The options of a PostgreSQL address, which are libpq's, as the arguments of pg8000."""

import ssl
from collections.abc import Mapping

from hilum.errors import InputError, some

_PASSED_ON = ("application_name", "host", "password", "port", "unix_sock", "user")
_TLS_FILES = ("sslrootcert", "sslcert", "sslkey")
_TLS_OPTIONS = ("sslmode", *_TLS_FILES)
_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")


def pg8000_arguments(options: Mapping[str, str]) -> dict[str, object]:
    if options.keys() - {*_PASSED_ON, *_TLS_OPTIONS}:
        # Not named, since it may be the part of a password that follows an "&".
        raise InputError(
            f"The database's address has an option other than {', '.join([*_TLS_OPTIONS, *_PASSED_ON])}. "
            "Remove it, or install psycopg and start the address with postgresql+psycopg://."
        )
    passed_on = {name: value for name, value in options.items() if name in _PASSED_ON}
    return {**passed_on, "ssl_context": _ssl_context(options)}


def _ssl_context(options: Mapping[str, str]) -> ssl.SSLContext | bool | None:
    """pg8000 never encrypts with False, does if it can with None, and insists with a context."""
    files = [name for name in _TLS_FILES if name in options]
    mode = options.get("sslmode", "prefer")
    if mode not in _MODES:
        raise InputError(f"The database's address has an unknown sslmode. Choose from {', '.join(_MODES)}.")
    if mode == "disable":
        return False
    if mode in ("allow", "prefer") and not files:
        return None
    authority = options.get("sslrootcert")
    try:
        context = ssl.create_default_context(cafile=None if authority == "system" else authority)
        if "sslcert" in options:
            context.load_cert_chain(options["sslcert"], options.get("sslkey"))
    except OSError:
        raise InputError(f"The database's certificates cannot be read. Give PEM files as {some(files)}.") from None
    context.check_hostname = mode == "verify-full" or authority == "system"
    if not mode.startswith("verify") and authority is None:
        context.verify_mode = ssl.CERT_NONE
    return context
