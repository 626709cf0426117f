"""Commands under a cap on memory, each in a process of its own."""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from io import BytesIO
from multiprocessing import get_context

import pytest
from google.protobuf import proto
from google.protobuf.message import DecodeError

from match_api.v1.store_pb2 import StorePart
from match_domain.engine.errors import MatchError
from matchctl.client.memory import reporting_lack_of_memory
from tests.support.paths import ROOT
from tests.support.processes import matchctl

LOG = ROOT / "tests/released/format-1/logs/rewind.jsonl"
HEADER = LOG.read_bytes().splitlines(keepends=True)[0]
# The cap is set once the program is loaded, so that a test does not depend on the size of the libraries.
CAPPED = """
import resource, sys
import matchctl.client.errors, matchctl.commands.audit, matchctl.commands.import_logs, matchctl.commands.replay
from matchctl.main import main
cap = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize() + int(sys.argv.pop(1)) * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
main()
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")


def capped(megabytes, *words):
    command = [sys.executable, "-c", CAPPED, str(megabytes), *map(str, words)]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (ran.returncode, "Traceback" in ran.stderr) == (2, False), ran.stderr
    return ran


@pytest.fixture
def large(tmp_path):
    path = tmp_path / "large.jsonl"
    path.write_bytes(HEADER + b'{"cause":{"commandId":"' + b"x" * 40_000_000 + b'"}}')
    return path


@on_linux
@pytest.mark.parametrize("words", [["audit"], ["replay"], ["import"], ["audit", LOG, "--receipts"]])
def test_a_file_that_does_not_fit_is_no_fault(large, words):
    assert "not enough memory" in capped(30, *words, large).stderr


@on_linux
@pytest.mark.slow
def test_a_log_that_does_not_fit_a_worker_does_not_stop_the_rest(large, tmp_path):
    copies = [tmp_path / f"{number}.jsonl" for number in range(16)]
    for copy in copies:
        copy.write_bytes(LOG.read_bytes())
    ran = capped(60, "audit", large, *copies)
    assert f"{large}: There is not enough memory" in ran.stderr
    assert f"{copies[-1]}: clean" in ran.stdout


@on_linux
def test_a_file_of_tiny_values_is_refused_before_it_fills_the_memory(tmp_path):
    path = tmp_path / "tiny.jsonl"
    path.write_bytes(HEADER + b'{"events":[' + b"{}," * 30_000_000 + b"{}]}")
    assert "over the limit of 12,000,000 JSON items" in capped(500, "audit", path).stderr


def store_file(path, rest):
    identity = BytesIO()
    proto.serialize_length_prefixed(StorePart(identity={}), identity)
    path.write_bytes(b"matchctl-store\n" + identity.getvalue() + rest)
    return path


@on_linux
def test_a_whole_store_that_does_not_fit_is_not_called_damaged(tmp_path):
    # A part that is one match of a million empty entries, each length as a varint.
    match = b"\x84\x89\x7a" + b"\x1a\x80\x89\x7a" + b"\x0a\x00" * 1_000_000
    assert "not enough memory" in capped(30, "import", store_file(tmp_path / "whole", match)).stderr


def test_a_whole_store_with_a_damaged_length_is_not_called_too_large(tmp_path):
    path = store_file(tmp_path / "whole", b"\xff" * 7 + b"\x01")
    assert "cut short or damaged" in matchctl("import", path, code=2).err


def test_a_worker_that_is_killed_gives_a_sentence():
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        pytest.raises(MatchError, match="most likely for lack of memory"),
        reporting_lack_of_memory(),
    ):
        pool.submit(os._exit, 9).result()


def test_another_error_of_the_same_type_is_left_as_it_is():
    with pytest.raises(DecodeError), reporting_lack_of_memory():
        StorePart.FromString(b"\xff")
