"""A real gRPC server in the test's own process, so that a test can count its work or hold it up."""

import asyncio
import time
from contextlib import AsyncExitStack, ExitStack, closing
from threading import Thread

import grpc
import pytest

from match_api.v1.service_pb2_grpc import MatchServiceStub
from match_service.application.application import Application
from match_service.application.monitoring import Metrics
from match_service.auth.keyring import Keyring
from match_service.auth.limits import Limits
from match_service.grpc.server import serving
from match_service.store import Store
from match_service.web.server import serving_web
from match_service.web.site import Site
from matchctl import Client
from matchctl.client.page_services import add_page_services


class ThreadedServer:
    def __init__(self, home, store, web=None, **limits):
        """With `web`, True or a Site, it serves the pages too, at the URL in `self.web`."""
        self.store, self._loop, self._running, self._channels = store, asyncio.new_event_loop(), AsyncExitStack(), []
        self.thread = Thread(target=self._loop.run_forever, daemon=True)
        self.thread.start()
        self.application = Application(Store(store), Keyring(home / "keys"), Limits(**limits))
        self._running.push_async_callback(self.application.close)
        if web:
            add_page_services(self.application)
        self.metrics = Metrics(self.application)
        self.address = self._enter(serving(self.application, "127.0.0.1:0", metrics=self.metrics))
        if web:
            self.web = self._enter(
                serving_web(self.application, Site("127.0.0.1:0") if web is True else web, self.metrics)
            )
        self.token = self.issue_token("judge")
        self.organiser = Client(self.address, self.token)

    def issue_token(self, organiser):
        return self._run(self.application.credentials.issue_token(organiser))

    def channel(self):
        self._channels.append(grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)]))
        return self._channels[-1]

    def stub(self):
        return MatchServiceStub(self.channel())

    def close(self):
        self.organiser.close()
        for channel in self._channels:
            channel.close()
        self._run(self._running.aclose())
        self._run(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self.thread.join()
        self._loop.close()

    def _enter(self, serving):
        return self._run(self._running.enter_async_context(serving))

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(60)


@pytest.fixture
def threaded_server(home, new_store):
    """Starts servers with the given limits, and with pages if `web=True`. They are replicas of one store."""
    store = new_store()
    with ExitStack() as running:
        yield lambda **limits: running.enter_context(closing(ThreadedServer(home, store, **limits)))


def wait_until(condition):
    for _ in range(2000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("It never happened.")
