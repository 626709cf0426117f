#!/usr/bin/env bash
# Builds the wheel and runs the demo and the pages from it, outside the checkout. Arguments go to `uv venv`.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
uv build --quiet --wheel --out-dir "$scratch" "$(dirname "$0")/.."
cd "$scratch"
uv venv --quiet "$@" venv
uv pip install --quiet --python venv ./*.whl
export MATCHCTL_HOME="$scratch/home" PYTHONWARNINGS=error::FutureWarning
venv/bin/matchctl demo >demo.txt
grep -q "clean, all" demo.txt
for game in $(venv/bin/matchctl games | grep -o '^[^ ]\+'); do
  venv/bin/matchctl simulate "$game" >/dev/null
  venv/bin/matchctl rules "$game" >rules.txt
  grep -q "^How to play" rules.txt
done
venv/bin/matchctl audit --all
mkfifo facts
venv/bin/matchctl serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --json >facts 2>server.log &
server=$!
trap 'kill "$server" || true; wait; rm -rf "$scratch"' EXIT
read -r facts <facts || { cat server.log; exit 1; }
web=$(jq -r .web <<<"$facts")
curl --silent --show-error --fail --noproxy '*' --output play.html "$web/play"
assets=$(grep -o 'assets/[^"]*' play.html)
for asset in $assets; do
  curl --silent --show-error --fail --noproxy '*' --output /dev/null "$web/$asset"
done
