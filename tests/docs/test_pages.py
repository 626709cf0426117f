"""The reference pages' commands run, and their links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from matchctl.main import COMMANDS
from tests.docs.reader import DOCS, blocks
from tests.examples.tools import need, node

PAGES = sorted([*DOCS.parent.glob("*.md"), *(path for path in DOCS.rglob("*.md") if "node_modules" not in path.parts)])


@pytest.mark.slow
def test_the_calls_with_grpcurl_and_curl(reader):
    need("grpcurl", "curl", "jq")
    reader.follow(blocks("api.md"))


@pytest.mark.slow
def test_the_examples_play_each_other(reader, tmp_path):
    node("client.mjs")
    (tmp_path / "docs").symlink_to(DOCS)
    reader.follow(blocks("examples/README.md"))
    assert "Verified" in reader.printed


def test_the_command_line_page_runs_and_names_every_command(reader):
    reader.follow(blocks("command-line.md"))
    assert "match.jsonl: clean" in reader.printed
    page = (DOCS / "command-line.md").read_text(encoding="utf-8")
    assert [name for name in COMMANDS if f"`{name}" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(DOCS.parent)))
def test_links_lead_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], target


def test_every_field_has_a_comment():
    """`buf lint` checks calls and messages. A message among the choices of a oneof is described by its own comment."""
    buf = [Path(sys.executable).with_name("buf"), "build", "--exclude-imports", "-o", "-"]
    files = FileDescriptorSet.FromString(subprocess.check_output(buf, cwd=DOCS.parent)).file
    bare = []
    for file in files:
        told = {
            tuple(one.path) for one in file.source_code_info.location if one.leading_comments or one.trailing_comments
        }
        for m, message in enumerate(file.message_type):
            for f, field in enumerate(message.field):
                a_choice = field.HasField("oneof_index") and field.type == field.TYPE_MESSAGE
                if (4, m, 2, f) not in told and not a_choice:
                    bare.append(f"{file.package}.{message.name}.{field.name}")
    assert len(files) > 10
    assert bare == []
