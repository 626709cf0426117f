"""Write the Python code for the .proto files, or with --check say whether it is current."""

import subprocess
import sys
import tempfile
from pathlib import Path

PROTO = Path(__file__).resolve().parent.parent / "proto"


def generate(into: Path) -> dict[Path, bytes]:
    sources = sorted(PROTO.rglob("*.proto"))
    services = [path for path in sources if "\nservice " in path.read_text(encoding="utf-8")]
    for outputs, paths in ((("python", "mypy"), sources), (("grpc_python", "mypy_grpc"), services)):
        flags = [f"--{name}_out={'quiet:' * name.startswith('mypy')}{into}" for name in outputs]
        command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTO}", *flags, *map(str, paths)]
        if subprocess.run(command).returncode:
            sys.exit(1)
    for folder in [path for path in into.rglob("*") if path.is_dir()]:
        (folder / "__init__.py").touch()
    return python_files(into)


def python_files(root: Path) -> dict[Path, bytes]:
    paths = [*root.rglob("*.py"), *root.rglob("*.pyi")]
    return {path.relative_to(root): path.read_bytes() for path in paths}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        fresh = generate(Path(scratch))
    committed = python_files(PROTO)
    stale = sorted(path for path in fresh | committed if fresh.get(path) != committed.get(path))
    if stale and "--check" in sys.argv:
        sys.exit(f"Out of date: {', '.join(map(str, stale))}. Run: uv run scripts/generate.py")
    for path in stale:
        if path in fresh:
            (PROTO / path).write_bytes(fresh[path])
        else:
            (PROTO / path).unlink()


if __name__ == "__main__":
    main()
