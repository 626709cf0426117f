"""A real nginx that runs deploy/nginx.conf. Only its addresses and paths are changed, to loopback and a new folder."""

import json
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlsplit

import grpc
import trustme

from match_api.v1.service_pb2_grpc import MatchServiceStub
from tests.support.connect import MATCH_SERVICE
from tests.support.missing import missing
from tests.support.paths import ROOT
from tests.support.ports import free_port
from tests.support.postgres import USER, hand_over

CONFIGURATION = (ROOT / "deploy" / "nginx.conf").read_text()
_OPTIONS = (("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0))


class Nginx:
    def __init__(self, replicas):
        """Each of the two replicas has an `address`, and in `web` its pages' URL if it has any."""
        program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        program = program or missing("No nginx: apt-get install nginx-light.")
        self.folder = folder = Path(tempfile.mkdtemp(prefix="matchctl-nginx-"))
        self.authority, self._channels = folder / "authority.crt", []
        self._make_certificate()
        port, web_port = free_port(), free_port()
        self.target = f"127.0.0.1:{port}"
        self.address, self.web = f"tls://{self.target}", f"https://127.0.0.1:{web_port}"
        changes = {
            "/tmp/": f"{folder}/",
            "/etc/matchctl/tls/": f"{folder}/",
            "listen 50051 ": f"listen {self.target} ",
            "listen 8443 ": f"listen 127.0.0.1:{web_port} ",
        }
        for number, replica in zip((1, 2), replicas, strict=True):
            changes[f"replica-{number}:50051"] = replica.address
            changes[f"replica-{number}:8443"] = urlsplit(replica.web).netloc or replica.address
        text = CONFIGURATION
        for theirs, ours in changes.items():
            assert theirs in text
            text = text.replace(theirs, ours)
        (folder / "nginx.conf").write_text(text)
        hand_over(folder)
        with (folder / "log").open("w") as log:
            command = [program, "-e", "stderr", "-c", folder / "nginx.conf"]
            self.process = subprocess.Popen(command, user=USER, stderr=log)
        self._wait_for(web_port)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def credentials(self):
        return grpc.ssl_channel_credentials(self.authority.read_bytes())

    def stub(self):
        self._channels.append(grpc.secure_channel(self.target, self.credentials, _OPTIONS))
        return MatchServiceStub(self._channels[-1])

    def call(self, method, request=None, headers=None):
        """A unary call over Connect, which must succeed."""
        trust = ssl.create_default_context(cafile=self.authority)
        with closing(HTTPSConnection(urlsplit(self.web).netloc, timeout=30, context=trust)) as connection:
            headers = {"content-type": "application/json"} | (headers or {})
            connection.request("POST", f"/{MATCH_SERVICE}/{method}", json.dumps(request or {}), headers)
            response = connection.getresponse()
            assert response.status == 200, response.read()

    def close(self):
        for channel in self._channels:
            channel.close()
        self.process.terminate()
        self.process.wait()
        shutil.rmtree(self.folder)

    def _make_certificate(self):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.authority)
        certificate = authority.issue_cert("127.0.0.1")
        certificate.cert_chain_pems[0].write_to_path(self.folder / "tls.crt")
        certificate.private_key_pem.write_to_path(self.folder / "tls.key")

    def _wait_for(self, port):
        while self.process.poll() is None:
            with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                return
            time.sleep(0.02)
        raise AssertionError(self.log)
