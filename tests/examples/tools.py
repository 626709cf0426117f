"""The programs that the examples need."""

import os
import shutil
import subprocess

from tests.support.missing import missing
from tests.support.paths import ROOT

EXAMPLES = ROOT / "docs" / "examples"
_HOW_TO_GET = {
    "node": "install Node 20 or later",
    "grpcurl": "run `micromamba create -y -p DIR -c conda-forge grpcurl` and put DIR/bin on the PATH",
    "jq": "install it with your system's package manager",
    "curl": "install it with your system's package manager",
}


def need(*programs):
    for program in programs:
        if shutil.which(program) is None:
            missing(f"No {program}: {_HOW_TO_GET[program]}.")


def node(script):
    need("node")
    if not all((EXAMPLES / "node_modules" / package).is_dir() for package in ("protobufjs", "@grpc/grpc-js")):
        missing("The Node packages are not installed: run `npm ci --prefix docs/examples`.")
    # A run is too short to repay the optimising compiler.
    return ["node", "--no-opt", EXAMPLES / script]


def run(*command, env=None):
    return subprocess.run(command, env=os.environ | (env or {}), capture_output=True, text=True, timeout=120)
