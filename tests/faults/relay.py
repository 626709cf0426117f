"""A TCP relay on loopback that can break the connections through it."""

import socket
from contextlib import suppress
from itertools import count
from threading import Event, Thread


class Relay:
    """Hands each new connection to the next of `ports`, as a load balancer with no memory would."""

    def __init__(self, ports):
        self.ports = list(ports)
        # Sees each piece of a reply, and says whether it may pass.
        self.passes = lambda reply: True
        self.requests_flow = Event()
        self.requests_flow.set()
        self._links = set()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Break every connection, and say how many there were."""
        links = list(self._links)
        for link in links:
            _hang_up(*link)
        return len(links)

    def close(self):
        _hang_up(self._listener)
        self._listener.close()
        self.requests_flow.set()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            for turn in count():
                Thread(target=self._link, args=(self._listener.accept()[0], turn), daemon=True).start()

    def _link(self, near, turn):
        ports = list(self.ports)
        with near, suppress(OSError):
            if not ports:
                return
            with socket.create_connection(("127.0.0.1", ports[turn % len(ports)])) as far:
                for end in (near, far):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._links.add((near, far))
                replies = Thread(target=_pump, args=(far, near, lambda reply: self.passes(reply)), daemon=True)
                replies.start()
                _pump(near, far, lambda _: self.requests_flow.wait())
                replies.join()
                self._links.remove((near, far))


def _pump(source, sink, passes):
    """Once a piece is held back nothing may follow it, so the connection stays silent until it is cut."""
    silent = False
    with suppress(OSError):
        while piece := source.recv(65536):
            silent = silent or not passes(piece)
            if not silent:
                sink.sendall(piece)
    _hang_up(source, sink)


def _hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
