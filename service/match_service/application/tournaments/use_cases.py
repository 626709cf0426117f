"""The use cases of tournaments, wired together."""

from collections.abc import Callable

from match_service.application.heavy_work import HeavyWork
from match_service.application.tournaments.access import Access
from match_service.application.tournaments.commands import Commands
from match_service.application.tournaments.entering import Entering
from match_service.application.tournaments.judge_acts import JudgeActs
from match_service.application.tournaments.links import Links
from match_service.application.tournaments.match_checks import MatchChecks
from match_service.application.tournaments.opening import Opening
from match_service.application.tournaments.places import Places
from match_service.application.tournaments.reading import Reading
from match_service.application.tournaments.running import Running
from match_service.application.tournaments.simulating import Simulating
from match_service.auth.limits import Limiter
from match_service.runtime.tournaments.parts import TournamentRuntime


class Tournaments:
    def __init__(
        self,
        runtime: TournamentRuntime,
        heavy: HeavyWork,
        limiter: Limiter,
        address_for: Callable[[str], str],
        web_url: Callable[[], str],
    ) -> None:
        self.runtime = runtime
        self.access = access = Access(runtime)
        commands = Commands(runtime)
        self.opening = Opening(runtime, heavy)
        self.links = Links(runtime, access, commands, address_for, web_url)
        self.entering = Entering(runtime, access, commands, self.links, heavy, limiter)
        self.reading = Reading(runtime, access)
        self.running = Running(runtime, access, commands, self.reading)
        self.places = Places(runtime, access, address_for)
        self.judge_acts = JudgeActs(runtime, access, heavy)
        self.simulating = Simulating(runtime, self.opening, self.entering, self.running, heavy)
        self.match_checks = MatchChecks(runtime, self.opening, self.links)
