"""A caller that speaks the Connect protocol in JSON, with nothing but the standard library."""

import json
import struct
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

MATCH_SERVICE = "match_api.v1.MatchService"


class RefusedError(Exception):
    def __init__(self, error, status=200):
        super().__init__(error)
        self.status, self.code, self.message = status, error["code"], error["message"]
        self.details = {detail["type"]: detail for detail in error.get("details", ())}
        self.reason = self.details.get("google.rpc.ErrorInfo", {"debug": {}})["debug"].get("reason")


def connection_to(url):
    return HTTPConnection(urlsplit(url).netloc, timeout=30)


def fetch(url, path, body=None, headers=None, method=None):
    """One request. The response has its bytes in `body`."""
    with closing(connection_to(url)) as connection:
        connection.request(method or ("GET" if body is None else "POST"), path, body, headers or {})
        response = connection.getresponse()
        response.body = response.read()
        return response


def call(url, method, request=None, credential="", service=MATCH_SERVICE, headers=None):
    """A unary call. `request` is the JSON's value, or its bytes."""
    body = request if isinstance(request, bytes) else json.dumps(request or {}).encode()
    response = fetch(url, f"/{service}/{method}", body, _headers("application/json", credential) | (headers or {}))
    if response.status != 200:
        raise RefusedError(json.loads(response.body), response.status)
    return json.loads(response.body)


def envelope(message):
    data = json.dumps(message).encode()
    return struct.pack(">BI", 0, len(data)) + data


class Stream:
    """A streamed call, whose responses are read by iterating."""

    def __init__(self, url, method, *requests, credential="", service=MATCH_SERVICE):
        self._connection, self._response = connection_to(url), None
        body = b"".join(each if isinstance(each, bytes) else envelope(each) for each in requests)
        self._connection.request("POST", f"/{service}/{method}", body, _headers("application/connect+json", credential))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._response:
            self._response.close()
        self._connection.close()

    def __iter__(self):
        return self

    def __next__(self):
        self._response = self._response or self._connection.getresponse()
        is_last, length = struct.unpack(">BI", self._response.read(5))
        message = json.loads(self._response.read(length))
        if is_last:
            raise RefusedError(message["error"]) if "error" in message else StopIteration
        return message


def streamed(url, method, *requests, **named):
    with Stream(url, method, *requests, **named) as stream:
        return list(stream)


def _headers(content_type, credential):
    return {"content-type": content_type} | ({"authorization": f"Bearer {credential}"} if credential else {})
