#!/usr/bin/env bash
# Plays every seat of a match with grpcurl and jq. The server's reflection gives the schema, so no .proto file is needed.
# Usage: grpcurl.sh [PLAN], where PLAN is a MatchPlan in JSON.
set -euo pipefail

short_match='{"game": "royal-four-ces", "players": ["Ada", "Bo"], "options": [{"name": "max_turns", "value": "2"}]}'
plan=${1:-$short_match}
server=${MATCHCTL_SERVER:-127.0.0.1:50051}
token=${MATCHCTL_TOKEN:?"set it to what 'matchctl token' prints"}
for tool in grpcurl jq; do
  command -v "$tool" >/dev/null || { echo "This script needs $tool on the PATH." >&2; exit 2; }
done

# call CREDENTIAL METHOD REQUEST. grpcurl reads the credential from the environment, where `ps` does not show it.
# The route is the match's id, once there is one. A proxy uses it to keep the match on one replica.
id=
call() {
  BEARER=$1 grpcurl -plaintext -expand-headers -H 'authorization: Bearer ${BEARER}' -H "matchctl-route: $id" \
    -d "$3" "$server" "match_api.v1.MatchService/$2"
}

created=$(call "$token" CreateMatch "{\"plan\": $plan}")
id=$(jq -r .match.id <<<"$created")
read -ra tickets <<<"$(jq -r '.tickets | join(" ")' <<<"$created")"
echo "Created match $id."

for ticket in "${tickets[@]}"; do
  # Entry 1 commits the server to its seed. Read it before giving any entropy.
  commitment=$(call "$ticket" Watch '{"stop_at_latest": true}' |
    jq -ers '.[0].news.updates[0].sight.cause.opening.seed_commitment')
  call "$ticket" Join "{\"join\": {\"entropy\": \"$(head -c 32 /dev/urandom | base64)\"}}" >/dev/null
  echo "${ticket%%.*} joined under the commitment $commitment"
done

seat=1
while :; do
  view=$(call "${tickets[seat - 1]}" GetView '{}')
  # One of the seat's legal actions at random, or else the number of a seat that is asked, or else "over".
  next=$(jq -cr --argjson pick "$RANDOM" '
    if .decision then .decision | {action: {decision: .id, choice: .actions[$pick % (.actions | length)].choice}}
    elif .match.result or .match.superseded_by then "over"
    else .asked[0].seat // "wait" end' <<<"$view")
  case $next in
    over) break ;;
    wait) sleep 1 ;;
    [0-9]*) seat=$next ;;
    *)
      call "${tickets[seat - 1]}" Submit "$next" >/dev/null
      echo "seat$seat $next"
      ;;
  esac
done

echo "Result: $(jq -c .match.result <<<"$view")"
report=$(call "$token" AuditMatch "{\"match_id\": \"$id\"}")
echo "Audit: $(jq -r .report.verdict <<<"$report")"
