"""Calls that the tests of several commands make."""

from tests.support.processes import matchctl


def causes(server, match_id):
    return [update.sight.cause.WhichOneof("kind") for update in server.organiser.watch(match_id, follow=False)]


def rule(server, kind, match_id, *flags, code=0):
    return matchctl("rule", kind, match_id, "--reason", "Seen by the judge", *flags, env=server.env, code=code)
