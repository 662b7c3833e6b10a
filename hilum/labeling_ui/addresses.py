"""Which addresses keep what is sent to them off the network, or encrypt it."""

import ipaddress
from urllib.parse import urlsplit

from hilum.errors import InputError

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def check_url(url: str, option: str) -> None:
    """The message does not repeat the address, which may hold a password."""
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if not parts.hostname or parts.username is not None or parts.query or parts.fragment:
        raise InputError(f"{option} needs a plain address, such as https://name.hospital.example.")
    if parts.scheme != "https" and not (parts.scheme == "http" and is_loopback(parts.hostname)):
        raise InputError(f"{option} must begin with https://, unless it is on this machine.")


def public_address(url: str) -> str:
    """As a browser spells it, since Streamlit compares the two letter by letter.

    >>> public_address("https://Hilum.Hospital.example:443")
    'https://hilum.hospital.example/'
    """
    check_url(url, "--url")
    parts = urlsplit(url)
    if parts.path.strip("/"):
        raise InputError("--url cannot have a path. Give hilum a host name or a port of its own.")
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{host}/"
