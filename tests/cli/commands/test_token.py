"""`token`, against a real server."""

from tests.support.processes import matchctl


def test_a_token_works_until_it_is_revoked(server):
    token = matchctl("token", "Second judge", env=server.env).out.strip()
    theirs = server.env | {"MATCHCTL_TOKEN": token}
    assert "Second judge" in matchctl("token", "--list", env=theirs).out
    matchctl("token", "--revoke", "Second judge", env=server.local)
    assert "unknown or revoked" in matchctl("list", env=theirs, code=2).err
    assert "needs an organiser's token" in matchctl("list", "--server", server.address, code=2).err
