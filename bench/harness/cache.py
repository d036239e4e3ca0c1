"""The folder of downloads and build products, which several processes and checkouts may share."""
import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import HarnessError, note

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent
CACHE = Path(os.environ.get("TENURE_CACHE") or ROOT / ".cache").resolve() / "bench"


def digest(*parts: object) -> str:
    """Return a short name for a cache entry that depends on the parts."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@contextmanager
def locked() -> Iterator[None]:
    """Keep other processes from installing at the same time."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def made_once(folder: Path, action: str, make: Callable[[Path], None]) -> Path:
    """Return the folder. If it is missing, `make` first creates it under another name."""
    if not folder.exists():
        with locked():
            if not folder.exists():
                note(f"{action} into {folder}")
                partial = folder.with_name("partial")
                shutil.rmtree(partial, ignore_errors=True)
                make(partial)
                partial.rename(folder)
    return folder


def store(path: Path, text: str) -> None:
    """Write a file so that readers see all of it or none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{os.getpid()}")
    partial.write_text(text)
    partial.replace(path)


def require(program: str) -> None:
    if not shutil.which(program):
        raise HarnessError(f"{program} is needed but is not installed")


def install(program: str) -> None:
    """Have scripts/setup install a program that is missing. It says so, or says what to install."""
    if not shutil.which(program):
        subprocess.run([ROOT / "scripts/setup", program], check=False)
    require(program)


def run_tool(*command: str | Path) -> None:
    """Run a set-up step. Its output appears only if it fails."""
    words = [str(word) for word in command]
    require(words[0])
    step = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if step.returncode != 0:
        raise HarnessError(f"{shlex.join(words)[:200]} failed:\n{step.stdout}")
