"""The bytes that a browser sends for web/assets/common/connect.js, at a small fraction of a browser's cost."""

import asyncio
import json
import os
import socket
import struct
import sys
import time
import zlib
from base64 import b64encode
from contextlib import closing
from urllib.parse import urlsplit

_HEAD = (
    "POST /{method} HTTP/1.1\r\nHost: {host}\r\nConnection: keep-alive\r\nContent-Length: {length}\r\n{own}"
    "connect-protocol-version: 1\r\nUser-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36"
    " (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36\r\nAccept: */*\r\nOrigin: http://{host}\r\n"
    "Accept-Encoding: gzip, deflate\r\nAccept-Language: en-GB,en;q=0.9\r\n\r\n"
)
_COMPRESSED, _END_OF_STREAM = 1, 2
_GZIP = zlib.MAX_WBITS | 16
# The server closes a connection that has been idle for a little longer.
_IDLE_SECONDS = 25
# Linux then says when each packet arrived, however late this process reads it. Python has no name for the option.
_SO_TIMESTAMPNS = 35


class RefusedError(Exception):
    def __init__(self, method, error):
        super().__init__(f"{method}: {error.get('message')}")
        self.reason = next((one["debug"].get("reason") for one in error.get("details", ())), None)


def random_text(size):
    return b64encode(os.urandom(size)).decode()


class Connection:
    def __init__(self, address):
        self._socket = socket.create_connection(address)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if sys.platform == "linux":
            self._socket.setsockopt(socket.SOL_SOCKET, _SO_TIMESTAMPNS, 1)
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self._socket.fileno(), self._receive)
        self._unread, self._ended, self._readable = bytearray(), False, asyncio.Event()
        # When the last request left, and when the last bytes came.
        self.sent = self.arrived = 0.0

    def send(self, request):
        self.sent = time.time()
        self._socket.sendall(request)

    async def head(self):
        return (await self._until(b"\r\n\r\n")).lower()

    async def chunk(self):
        size = int(await self._until(b"\r\n"), 16)
        return (await self._take(size + 2))[:-2]

    async def body(self, head):
        if b"content-length:" in head:
            return await self._take(int(head.partition(b"content-length:")[2].split()[0]))
        chunks = []
        while chunk := await self.chunk():
            chunks.append(chunk)
        return b"".join(chunks)

    def close(self):
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()

    def _receive(self):
        data, stamps, _, _ = self._socket.recvmsg(65536, 64)
        seconds, nanoseconds = struct.unpack("ll", stamps[0][2]) if stamps else (time.time(), 0)
        if data:
            self._unread += data
            self.arrived = seconds + nanoseconds / 1e9
        else:
            self._ended = True
            self._loop.remove_reader(self._socket.fileno())
        self._readable.set()

    async def _until(self, ending):
        while (place := self._unread.find(ending)) < 0:
            await self._more()
        return await self._take(place + len(ending))

    async def _take(self, count):
        while len(self._unread) < count:
            await self._more()
        taken = bytes(self._unread[:count])
        del self._unread[:count]
        return taken

    async def _more(self):
        if self._ended:
            raise ConnectionError("The server closed a connection that was in use.")
        self._readable.clear()
        await self._readable.wait()


class Stream:
    """It keeps its connection, and closing it closes that."""

    def __init__(self, method, connection):
        self._method, self._connection, self._begun = method, connection, False
        self.close = connection.close

    @property
    def arrived(self):
        return self._connection.arrived

    async def next_json(self):
        """The next message, which the server writes as one chunk."""
        if not self._begun:
            self._begun, head = True, await self._connection.head()
            assert head.startswith(b"http/1.1 200"), head
        chunk = await self._connection.chunk()
        flags, size = struct.unpack_from(">BI", chunk)
        assert size == len(chunk) - 5
        message = zlib.decompress(chunk[5:], _GZIP) if flags & _COMPRESSED else chunk[5:]
        if flags & _END_OF_STREAM:
            raise RefusedError(self._method, json.loads(message).get("error", {}))
        return message


class Browser:
    """One phone's connections. A request takes an idle one if there is one."""

    def __init__(self, url):
        self._url = urlsplit(url)
        self._idle = []
        # Of the last call that was answered.
        self.sent = self.answered = 0.0

    async def call(self, method, request, credential=""):
        connection = self._send(method, "content-type: application/json\r\n", request, _json(request), credential)
        self._idle.append(connection)
        head = await connection.head()
        body = await connection.body(head)
        self.sent, self.answered = connection.sent, connection.arrived
        answer = json.loads(zlib.decompress(body, _GZIP) if b"content-encoding: gzip" in head else body)
        if not head.startswith(b"http/1.1 200"):
            raise RefusedError(method, answer)
        return answer

    async def command(self, method, request, credential=""):
        return await self.call(method, request | {"commandId": random_text(12)}, credential)

    def stream(self, method, request, credential=""):
        headers, body = "content-type: application/connect+json\r\nconnect-accept-encoding: gzip\r\n", _json(request)
        envelope = struct.pack(">BI", 0, len(body)) + body
        return closing(Stream(method, self._send(method, headers, request, envelope, credential)))

    def close(self):
        while self._idle:
            self._idle.pop().close()

    def _send(self, method, headers, request, body, credential):
        if self._idle and time.time() - self._idle[-1].arrived > _IDLE_SECONDS:
            self.close()
        connection = self._idle.pop() if self._idle else Connection((self._url.hostname, self._url.port))
        own = headers + (f"authorization: Bearer {credential}\r\n" if credential else "")
        if route := _route(request, credential):
            own += f"matchctl-route: {route}\r\n"
        connection.send(_HEAD.format(method=method, host=self._url.netloc, length=len(body), own=own).encode() + body)
        return connection


def _route(request, credential):
    named = request.get("table", request).get("matchId") or request.get("tournament")
    return named or (credential.startswith(("seat", "player")) and credential.split(".")[1])


def _json(value):
    return json.dumps(value, separators=(",", ":")).encode()
