"""`export` of several logs."""

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def test_a_round_on_hold_is_not_exported_as_an_empty_folder(sheet, tmp_path):
    matchctl("new", GAME, "--from", sheet, "--hold")
    assert "rule release" in matchctl("export", "--all", "-o", tmp_path / "logs", code=2).err
