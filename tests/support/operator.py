"""An operator with the real key and no server, who can write whatever a server could, and more."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from match_api.v1.log_pb2 import Cause, Resignation, Ruling, Setting
from match_api.v1.receipts_pb2 import Receipt, ReceiptsHeader, Seal
from match_domain.log.keys import SigningKey
from match_domain.log.signed_match import SignedMatch
from match_domain.match.opening import draft_opening
from matchctl.files.json_stream import to_line
from matchctl.files.log_file import log_text
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, START, plan_for

OTHER_KEY = SigningKey(bytes(range(1, 33)))
_IDS = count(0xA000_0000_0000_0000)


def new_id():
    return f"{next(_IDS):016x}"


class Written(KeyedMatch):
    @classmethod
    def new(cls, players=("Ada", "Bo"), key=KEY, match_id="", **labels):
        draft = draft_opening(plan_for("royal-four-ces"))
        draft.players[:] = players
        draft.labels.extend(Setting(name=name, value=value) for name, value in sorted(labels.items()))
        made = cls(*SignedMatch.open(draft, match_id or new_id(), bytes(32), key, START))
        made.key = key
        return made

    @property
    def id(self):
        return self.match.id

    def _continued(self, signed_match, log, key=None):
        made = Written(signed_match, log)
        made.key = key or self.key
        return made

    def play(self, moves):
        self.seat_all()
        for _ in range(moves):
            self.act(next(iter(self.match.decisions)))
        return self

    def resign(self, seat):
        self.add(Cause(seat=seat, resignation=Resignation(after=len(self.log))))
        return self

    def ruled(self, **kind):
        self.rule(**kind)
        return self

    def copy(self, upto=None):
        """The match as it stood at an entry, from where it can go another way."""
        entries = self.entries[:upto]
        signed_match = SignedMatch(entries[0].cause.opening, self.signed_match.seeds, lambda _: self.key)
        made = self._continued(signed_match, [signed_match.follow(entry) for entry in entries])
        made.keys = dict(self.keys)
        return made

    def rewind(self, at, *, recorded=True, fork_id="", reason="Misread"):
        """The match that continues this one. Unless the rewind is `recorded`, this one is left as it is."""
        ruling = Ruling(organiser="Judge", reason=reason, rewind={"at": at, "fork_id": fork_id or new_id()})
        made = self._continued(*self.signed_match.rewound(self.entries, ruling, bytes([at]) * 32, START))
        if recorded:
            self.add(Cause(ruling=ruling))
            self.add(self.signed_match.reveal())
        return made

    def what_if(self, at, key=None):
        key = key or self.key
        return self._continued(*SignedMatch.fork(self.entries, at, False, new_id(), b"w" * 32, key, START), key)

    def summary(self):
        summary, last = self.match.summary(), self.entries[-1]
        summary.seal.CopyFrom(Seal(entry=last.number, hash=last.hash, signature=last.signature))
        return summary


@dataclass
class Folder:
    path: Path

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        return path

    def log(self, match, name=""):
        """`match` may be a list of entries."""
        return self.write(name or f"logs/{new_id()}.jsonl", log_text(getattr(match, "entries", match)))

    def receipts(self, match, seat=1):
        header = ReceiptsHeader(format="matchctl-receipts", format_version=1, match_id=match.id, seat=seat)
        lines = [header, *(Receipt(update=sealed.update(seat)) for sealed in match.log)]
        return self.write(f"receipts/{new_id()}.jsonl", "".join(map(to_line, lines)))
