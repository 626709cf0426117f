#!/usr/bin/env bash
# Installs matchctl outside the checkout, from a wheel and from a git URL, and runs the demo and the pages from each.
# Arguments go to `uv venv`.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
assets=$checkout/service/match_service/web/assets
venv_flags=("$@")
scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server" || true; wait; rm -rf "$scratch"' EXIT
unset "${!MATCHCTL_@}" "${!GIT_@}" PYTHONPATH PYTHONDONTWRITEBYTECODE
export PYTHONWARNINGS=error::FutureWarning

# A repository of the files as they stand, so that a change is checked before it is committed.
make_repository() {
  local git=(git --git-dir "$scratch/matchctl.git" --work-tree "$checkout")
  git init --quiet --bare "$scratch/matchctl.git"
  "${git[@]}" add --all
  "${git[@]}" -c user.name=check -c user.email=check@example.org commit --quiet --no-gpg-sign --no-verify -m Check
}

# Every page, script and style must be served, just as it is in the checkout.
check_pages() {
  local facts web file wanted=()
  mkfifo facts
  venv/bin/matchctl serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --json >facts 2>server.log &
  server=$!
  read -r facts <facts || { cat server.log; exit 1; }
  web=$(jq -r .web <<<"$facts")
  while read -r file; do
    [[ $file == *.html ]] && wanted+=("$web/${file%.html}") || wanted+=("$web/assets/$file")
    wanted+=(--output "served/$file")
  done < <(cd "$assets" && find . -type f | cut -c3-)
  curl --silent --show-error --fail --fail-early --noproxy '*' --create-dirs "${wanted[@]}"
  diff --recursive --brief "$assets" served
  kill "$server"
  wait "$server"
  server=
}

check_install() {
  mkdir "$scratch/$1"
  cd "$scratch/$1"
  export MATCHCTL_HOME=$PWD/home
  uv venv --quiet "${venv_flags[@]}" venv
  uv pip install --quiet --python venv "$2"
  venv/bin/matchctl demo >demo.txt
  grep -q "clean, all" demo.txt
  check_pages
  echo "From a $1: the demo ran, and $(find served -type f | wc -l) files of the pages were served."
}

# The games' rule texts, cards and weights are files too.
check_games() {
  local games game
  games=$(venv/bin/matchctl games | grep -o '^[^ ]\+')
  for game in $games; do
    venv/bin/matchctl simulate "$game" >/dev/null
    venv/bin/matchctl rules "$game" >rules.txt
    grep -q "^How to play" rules.txt
  done
  venv/bin/matchctl audit --all >audits.txt || { cat audits.txt; exit 1; }
  venv/bin/matchctl analyse --all --quick >/dev/null
}

uv build --quiet --wheel --out-dir "$scratch" "$checkout"
check_install wheel "$scratch"/*.whl
check_games
make_repository
check_install repository "git+file://$scratch/matchctl.git"
