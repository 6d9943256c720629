"""Makes .venv, or brings it up to date with pyproject.toml. Usage: env.py [play|dev]"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def update(kind: str) -> None:
    project, stamp = (ROOT / "pyproject.toml").read_bytes(), VENV / f"{kind}.stamp"
    if stamp.exists() and stamp.read_bytes() == project:
        return
    if sys.version_info < (3, 11):  # noqa: UP036 (this is the one script that an older one runs)
        hint = r"Try py -3.11 scripts\play.py" if os.name == "nt" else "Try PYTHON=python3.11"
        sys.exit(f"JevPlayer needs Python 3.11 or later. {hint}")
    print("Installing JevPlayer into .venv ...", file=sys.stderr)
    target = ("--editable", ".[dev]" if kind == "dev" else ".")
    if uv := shutil.which("uv"):
        _run(uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, VENV)
        _run(uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", PYTHON, *target)
    else:
        _run(sys.executable, "-m", "venv", VENV)
        _run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *target)
    stamp.write_bytes(project)
    (VENV / "play.stamp").write_bytes(project)


def _run(*command: object) -> None:
    if status := subprocess.call([str(part) for part in command], cwd=ROOT, stdout=sys.stderr):
        sys.exit(status)


if __name__ == "__main__":
    update(sys.argv[1] if sys.argv[1:] else "dev")
