"""Who may organise: issuing, revoking and listing tokens."""

from match_api.v1 import service_pb2 as api
from match_domain.engine.errors import MatchError, Reason, did_you_mean, quoted
from match_domain.engine.text import check_name, tidy
from match_service.auth.caller import Caller
from match_service.auth.credentials import Credentials

# Their names are listed in one message.
MAX_ORGANISERS = 5000


class Organisers:
    def __init__(self, credentials: Credentials) -> None:
        self._credentials = credentials

    async def issue_token(self, caller: Caller, request: api.IssueTokenRequest) -> api.IssueTokenResponse:
        organiser = tidy(request.organiser)
        check_name("An organiser's name", organiser)
        if len({organiser, *await self._credentials.token_holders()}) > MAX_ORGANISERS:
            message = f"At most {MAX_ORGANISERS:,} organisers hold tokens. Revoke those of one who has left."
            raise MatchError(Reason.REASON_OVER_LIMIT, message)
        return api.IssueTokenResponse(token=await self._credentials.issue_token(organiser))

    async def revoke_tokens(self, caller: Caller, request: api.RevokeTokensRequest) -> api.RevokeTokensResponse:
        organiser, holders = tidy(request.organiser), await self._credentials.token_holders()
        if organiser not in holders:
            hint = did_you_mean(organiser, holders) or " `matchctl token --list` shows who does."
            raise MatchError(Reason.REASON_NOT_FOUND, f"No organiser called {quoted(organiser)} holds a token.{hint}")
        await self._credentials.revoke_tokens(organiser)
        return api.RevokeTokensResponse(revoked=holders.count(organiser))

    async def list_organisers(self, caller: Caller, request: api.ListOrganisersRequest) -> api.ListOrganisersResponse:
        return api.ListOrganisersResponse(organisers=sorted(set(await self._credentials.token_holders())))
