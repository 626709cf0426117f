"""Gives each failure its exit code, and reports it."""

from match_domain.engine.errors import MatchError, Reason
from match_domain.log.chain import BrokenChainError
from matchctl.client.errors import sentence
from matchctl.terminal.output import Output

FAULT, WRONG_CALL, INCOMPLETE = 1, 2, 3
_EXIT_CODES = {Reason.REASON_FAULTY_LOG: FAULT, Reason.REASON_INCOMPLETE_LOG: INCOMPLETE}


def exit_code(error: Exception) -> int:
    if isinstance(error, MatchError):
        return _EXIT_CODES.get(error.code, WRONG_CALL)
    return FAULT if isinstance(error, BrokenChainError) else WRONG_CALL


def worst(codes: set[int]) -> int:
    """The exit code of a command that went on past several failures."""
    return next((code for code in (FAULT, WRONG_CALL, INCOMPLETE) if code in codes), 0)


def report(error: Exception) -> int:
    Output().error(sentence(error))
    return exit_code(error)
