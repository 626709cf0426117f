#!/usr/bin/env bash
# Builds the wheel and runs the demo from it, outside the checkout. Arguments go to `uv venv`.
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
