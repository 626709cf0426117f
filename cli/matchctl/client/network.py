"""Reads the certificate that a client trusts, and finds what kept it from a server: TLS, a proxy or the address."""

import os
import re
import ssl
from pathlib import Path
from urllib.parse import urlsplit

from match_domain.engine.errors import bad_request
from match_service.auth.tickets import TLS
from matchctl.files.decoding import decode

# gRPC reads the first of these that is set, and none in capitals.
_PROXY_VARIABLES = ("grpc_proxy", "https_proxy", "http_proxy")
_DER_BEGINNING = b"\x30\x82"


def trusted_certificates() -> bytes | None:
    """The certificates in MATCHCTL_CA as the plain PEM that gRPC needs, or None for the usual authorities."""
    if not (name := os.environ.get("MATCHCTL_CA")):
        return None
    try:
        data = Path(name).expanduser().read_bytes()
    except OSError as error:
        raise bad_request(f"MATCHCTL_CA names {name}, which cannot be read: {str(error.strerror).lower()}.") from None
    text = ssl.DER_cert_to_PEM_cert(data) if data.startswith(_DER_BEGINNING) else decode(data)[0]
    if "CERTIFICATE-----" not in text:
        raise bad_request(_no_certificate())
    return text.encode()


def why_unreachable(address: str, details: str, *, reached_before: bool) -> str:
    """Why a server cannot be reached, in a sentence. `details` is gRPC's own account of the failure."""
    details = details.lower()
    if address.startswith(TLS) and (problem := _tls_problem(address, details)):
        return problem
    if problem := _proxy_problem(address, details):
        return problem
    advice = "Check the address, or start one with `matchctl serve`."
    if not reached_before and re.search("closed|reset", details):
        advice = f"If it uses TLS, write {TLS}{address}."
        if address.startswith(TLS):
            advice = "It hung up before TLS was set up. Its certificate must have an RSA, P-256 or P-384 key."
    return f"No server answers at {address}. {advice}"


def _tls_problem(address: str, details: str) -> str:
    certificate = f"The certificate of the server at {address}"
    if "create security handshaker" in details and os.environ.get("MATCHCTL_CA"):
        return _no_certificate()
    if "wrong_version_number" in details:
        return f"The server at {address} does not use TLS. Write {address.removeprefix(TLS)}."
    if re.search("hostname verification|not in peer certificate", details):
        return f"{certificate} is not made out to {_host(address)}. Use a name or an address that it lists."
    if found := re.search("has expired|is not yet valid", details):
        return f"{certificate} {found[0]}. Check this machine's clock, or ask the organiser for a new one."
    if "certificate_verify_failed" not in details:
        return f"TLS with the server at {address} failed: {details}" if "tls handshake failed" in details else ""
    if os.environ.get("MATCHCTL_CA"):
        return f"{certificate} is not from the authority in MATCHCTL_CA. Ask the organiser for the right file."
    return f"{certificate} is not from a known authority. If it is from your own, name that file in MATCHCTL_CA."


def _proxy_problem(address: str, details: str) -> str:
    """What a proxy had to do with a failure.

    gRPC's account has the port that it dialled, which shows whether it went through the proxy.
    """
    variable = next((name for name in _PROXY_VARIABLES if name in os.environ), "")
    try:
        proxy = urlsplit(os.environ.get(variable, ""))
        port = proxy.port or 443
    except ValueError:
        return ""
    refused = re.search(r"proxy returned response code (\d+)", details)
    dialled = re.search(rf":{port}\b", details) and not address.endswith(f":{port}")
    if proxy.scheme != "http" or not (refused or dialled or f"{proxy.hostname}:{port}" in details):
        return ""
    # Without the password that its URL may hold.
    name = proxy.netloc.rpartition("@")[2]
    return (
        f"The way to {address} leads through the proxy {name}, which {variable} names, and it "
        + (f"answered {refused[1]}." if refused else "did not put the call through.")
        + f" To go without it, set no_grpc_proxy={_host(address)}."
    )


def _host(address: str) -> str:
    return address.removeprefix(TLS).rpartition(":")[0].strip("[]")


def _no_certificate() -> str:
    name = os.environ["MATCHCTL_CA"]
    return f"MATCHCTL_CA names {name}, which holds no certificate. Name the .crt or .pem file from the organiser."
