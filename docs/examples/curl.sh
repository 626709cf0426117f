#!/usr/bin/env bash
# Creates a match, makes three moves and resigns, with curl and jq over the Connect protocol.
# Usage: curl.sh URL, where URL is what `matchctl serve --web` prints.
set -euo pipefail

url=${1:?"give the server's URL, such as http://127.0.0.1:8080"}
token=${MATCHCTL_TOKEN:?"set it to what 'matchctl token' prints"}

# call CREDENTIAL METHOD REQUEST. curl reads the credential from its input, where `ps` does not show it.
# The route is the match's id, once there is one. A proxy uses it to keep the match on one replica.
id=
call() {
  local answer
  answer=$(curl --silent --show-error --fail-with-body -H @- -H 'content-type: application/json' -d "$3" \
    -H "matchctl-route: $id" "$url/match_api.v1.MatchService/$2" <<<"authorization: Bearer $1") || {
    jq -r '"\(.details[0].debug.reason // .code): \(.message)"' <<<"$answer" >&2
    return 1
  }
  echo "$answer"
}

plan='{"game": "royal-four-ces", "players": ["Ada", "Bo"]}'
created=$(call "$token" CreateMatch "{\"plan\": $plan}")
id=$(jq -r .match.id <<<"$created")
read -ra tickets <<<"$(jq -r '.tickets | join(" ")' <<<"$created")"
echo "Created match $id."

# A seat that does not trust the server first reads entry 1 from a stream, as fetch.mjs does.
for ticket in "${tickets[@]}"; do
  call "$ticket" Join "{\"join\": {\"entropy\": \"$(head -c 32 /dev/urandom | base64)\"}}" >/dev/null
done

# Whoever is asked sends back the first of the legal actions.
for _ in 1 2 3; do
  seat=$(call "$token" GetView "{\"matchId\": \"$id\"}" | jq '.asked[0].seat')
  move=$(call "${tickets[seat - 1]}" GetView '{}' | jq -c '.decision | {action: {decision: .id, choice: .actions[0].choice}}')
  call "${tickets[seat - 1]}" Submit "$move" >/dev/null
  echo "seat$seat $move"
done

call "${tickets[1]}" Resign '{}' >/dev/null
echo "Result: $(call "${tickets[0]}" GetView '{}' | jq -c .match.result)"
echo "Audit: $(call "$token" AuditMatch "{\"matchId\": \"$id\"}" | jq -r .report.verdict)"
