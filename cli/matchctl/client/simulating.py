"""Has bots play matches into the store. They play in this machine's processes, unless a server can run them itself."""

from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from threading import local
from time import monotonic

from match_api.v1.service_pb2 import MatchPlan, ReadLogResponse, SimulateMatchesResponse
from match_domain.analysis.simulation import Simulation
from match_domain.engine.errors import MatchError, bad_request
from match_domain.log.keys import SigningKey
from match_service.application.match_ids import new_match_id
from match_service.runtime.heartbeat import now
from match_service.store import Change
from matchctl.client.own_bots import is_own, load_bot
from matchctl.client.source import MatchSource
from matchctl.client.workers import in_order, usable_cores, workers

# Less work than this is done before other processes could start.
_SECONDS_WORTH_A_POOL = 1.0

_Played = tuple[ReadLogResponse, SimulateMatchesResponse]
_worker = local()


@dataclass(frozen=True)
class _Job:
    """What each worker is sent once. It loads the bots by their names."""

    plan: MatchPlan
    bots: Sequence[str]
    seed: int
    secret_key: bytes

    @cached_property
    def simulation(self) -> Simulation:
        return Simulation.of(self.plan, [load_bot(name) for name in self.bots], self.seed)

    def play(self, index: int) -> _Played:
        simulation = self.simulation
        try:
            entries, outcome = simulation.play(index, new_match_id(), SigningKey(self.secret_key), now)
        except MatchError as error:
            stop = "" if error.message.endswith((".", "?", "!")) else "."
            message = f"{error.message}{stop} That was in match {index + 1} of --seed {self.seed}."
            raise MatchError(error.code, message, error.rule) from error
        return ReadLogResponse(entries=entries), outcome


def simulate(
    source: MatchSource, plan: MatchPlan, count: int, seed: int, bots: Sequence[str]
) -> Iterator[SimulateMatchesResponse]:
    """Each match once it is stored, in an order and with results that do not depend on the number of cores."""
    if source.server and not any(map(is_own, bots)):
        yield from source.client.simulate(plan, count, seed, bots)
        return
    plan = source.client.playable(plan)
    for log, outcome in _play_all(partial(_Job, plan, bots, seed, source.home.keyring.current.secret), count):
        if source.server:
            source.client.import_log(log.entries)
        else:
            change = Change(outcome.match.id, list(log.entries), outcome.match)
            source.local.run(source.local.application.writer.commit(change))
        yield outcome


def _play_all(job: partial[_Job], count: int) -> Iterator[_Played]:
    """The first match is played here, and shows whether the rest are worth other processes."""
    own, began = job(), monotonic()
    first = own.play(0)
    cores = min(usable_cores(), count - 1) if (monotonic() - began) * (count - 1) > _SECONDS_WORTH_A_POOL else 1
    yield first
    if cores < 2:
        yield from map(own.play, range(1, count))
        return
    try:
        with workers(cores, partial(_keep, job())) as pool:
            yield from in_order((pool.submit(_play, index) for index in range(1, count)), 4 * cores)
    except BrokenExecutor:
        raise bad_request("A process that ran the bots has died. The matches before that are stored.") from None


def _keep(job: _Job) -> None:
    _worker.job = job


def _play(index: int) -> _Played:
    job: _Job = _worker.job
    return job.play(index)
