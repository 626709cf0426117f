"""Where the pages are: the address to listen on, the URL that links name, and the names that they answer to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, ip_address
from typing import Self

from match_domain.engine.errors import MatchError, bad_request, quoted
from match_service.auth.tickets import TLS, check_address

_URL = re.compile(r"(https?)://([\w.-]{1,253}|\[[0-9a-f:.]{2,45}\])(:\d{1,5})?((?:/[\w.~%-]+)*)/?", re.ASCII | re.I)
_USUAL_PORTS = {"http": ":80", "https": ":443"}
_EVERY_INTERFACE = ("0.0.0.0", "[::]")
# Nobody outside the network can register a name with one of these endings.
_LOCAL_ENDINGS = (".localhost", ".local", ".lan", ".home", ".home.arpa", ".internal", ".test", ".example")
# Interfaces that lead to containers, virtual machines and tunnels, where no phone is.
_VIRTUAL = re.compile(
    r"docker|br-|veth|virbr|vmnet|vbox|virtualbox|vmware|hyper-v|lx[cd]|cni|u?tun|tap|wg|tailscale|zt"
)


@dataclass(frozen=True)
class Site:
    # HOST:PORT, to listen on.
    address: str
    # The URL that browsers use, if it is not that address.
    public_url: str = ""
    # The other sites whose pages may call this one.
    origins: tuple[str, ...] = ()

    @classmethod
    def parse(cls, address: str, public_url: str = "", origins: Iterable[str] = ()) -> Self:
        """A site from an operator's words. A port alone stands for every interface."""
        port = address.strip().removeprefix(":")
        try:
            address = check_address(f"0.0.0.0:{port}" if port.isdigit() else address.strip()).removeprefix(TLS)
        except MatchError:
            raise bad_request(
                f"{quoted(address)} is no place to serve pages. Write a port, such as 8080,"
                " or HOST:PORT, such as 127.0.0.1:8080."
            ) from None
        return cls(address, public_url and "".join(_split(public_url)), tuple(_split(url)[0] for url in origins))

    @property
    def host(self) -> str:
        return self.address.rpartition(":")[0]

    def url(self, port: int, *, tls: bool) -> str:
        """The URL for links, once the port is known. It has no slash at its end."""
        if self.public_url:
            return self.public_url
        host = reachable_address(_interfaces()) if self.host in _EVERY_INTERFACE else self.host
        return f"{'https' if tls else 'http'}://{host}:{port}"

    def answers_to(self, host_header: str) -> bool:
        """Whether a request over plain HTTP was meant for this site.

        A stranger's page can point its own name at this machine (DNS rebinding), and would then pass for one of ours.
        """
        host = re.sub(r":\d*$", "", host_header.lower()).removesuffix(".")
        named = _URL.fullmatch(self.public_url)
        if "." not in host or host.endswith(_LOCAL_ENDINGS) or host in (self.host, named and named[2]):
            return True
        try:
            ip_address(host.strip("[]"))
        except ValueError:
            return False
        return True


def reachable_address(interfaces: Iterable[tuple[str, str]]) -> str:
    """Of a machine's interfaces, by name and IPv4 address, the address that a phone nearby is likeliest to reach."""

    def rank(interface: tuple[str, str]) -> tuple[bool, ...]:
        name, address = interface[0].lower(), IPv4Address(interface[1])
        virtual, usual = bool(_VIRTUAL.match(name)), interface[1].startswith("192.168.")
        return address.is_loopback, address.is_link_local, virtual, not address.is_private, not usual

    return min(interfaces, key=rank, default=("", "127.0.0.1"))[1]


def _interfaces() -> list[tuple[str, str]]:
    import ifaddr

    # The library gives an IPv6 address as a tuple.
    return [(each.nice_name, ip.ip) for each in ifaddr.get_adapters() for ip in each.ips if isinstance(ip.ip, str)]


def _split(url: str) -> tuple[str, str]:
    """A URL's origin, as a browser writes it, and its path."""
    found = _URL.fullmatch(url.strip())
    if found is None:
        raise bad_request(f"{quoted(url)} is not a site's URL. Write it like https://games.example.org.")
    scheme, host, port = found[1].lower(), found[2].lower(), found[3] or ""
    return f"{scheme}://{host}{'' if port == _USUAL_PORTS[scheme] else port}", found[4]
