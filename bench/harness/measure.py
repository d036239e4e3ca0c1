"""Runs one VM once and takes its figures from the kernel's accounts of the process."""
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from . import output
from .cache import BENCH, CACHE, digest, store
from .errors import RunError
from .vms import Vm, hotspot

_ERROR_LINES = 40
SYSTEM = "harness.systems"  # in place of a main class


@dataclass(frozen=True)
class Run:
    output: str
    figures: dict[str, float]  # seconds or bytes; a workload may replace "wall" and "cpu", but not "elapsed"


def _wait(process: subprocess.Popen[bytes], timeout_seconds: float) -> tuple[bool, dict[str, float]]:
    """Return whether the process ended in time, and what it used. It has been reaped on any way out."""
    # Waiting without reaping keeps the id from being reused while it may still be signalled.
    waiter = threading.Thread(target=os.waitid, args=(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT))
    waiter.start()
    try:
        waiter.join(timeout_seconds)
    finally:
        ended = not waiter.is_alive()
        if not ended:
            os.kill(process.pid, signal.SIGKILL)
        waiter.join()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return ended, {"cpu": usage.ru_utime + usage.ru_stime, "rss": usage.ru_maxrss * 1024}


def command_line(vm: Vm, arguments: tuple[str, ...]) -> list[str]:
    """A system's processes are told which VM to use, and its options, as a user would tell them."""
    if SYSTEM not in arguments:
        return [str(vm.launcher), *vm.options, *arguments]
    split = arguments.index(SYSTEM)
    options = [f"JAVA_TOOL_OPTIONS={shlex.join(words)}"] if (words := (*vm.options, *arguments[:split])) else []
    return ["env", f"JAVA_HOME={vm.launcher.parents[1]}", *options, f"PYTHONPATH={BENCH}", sys.executable, "-m",
            *arguments[split:]]


def run(vm: Vm, arguments: tuple[str, ...], timeout_seconds: float, log_pauses: bool = False,
        meter: Path | None = None) -> Run:
    """Run in an empty folder, which also takes the temporary files. Raise RunError unless the VM exits with 0."""
    command = command_line(vm, arguments)
    with tempfile.TemporaryDirectory(prefix="tenure-bench-") as name:
        stdout, stderr, gc_log, metered = (Path(name, file) for file in ("stdout", "stderr", "gc.log", "figures"))
        prefix = [str(meter), str(metered)] if meter else []
        own_options = [f"-Djava.io.tmpdir={name}", *([f"-Xlog:gc,safepoint:file={gc_log}"] if log_pauses else [])]
        with stdout.open("wb") as out, stderr.open("wb") as err:
            start = time.perf_counter()
            process = subprocess.Popen(prefix + command_line(vm, (*own_options, *arguments)), cwd=name,
                                       stdin=subprocess.DEVNULL, stdout=out, stderr=err)
            ended, figures = _wait(process, timeout_seconds)
            figures["wall"] = figures["elapsed"] = time.perf_counter() - start
        printed = stdout.read_text(errors="replace")
        if process.returncode != 0:
            cause = f"exit status {process.returncode}" if ended else f"still running after {timeout_seconds:g} s"
            last_lines = (printed + stderr.read_text(errors="replace")).splitlines()[-_ERROR_LINES:]
            raise RunError("\n".join([f"{cause}: {shlex.join(command)}", *last_lines]))
        if meter:
            figures |= json.loads(metered.read_text())
        if log_pauses:
            figures |= output.pause_figures(gc_log.read_text())
    return Run(printed, figures | output.reported_figures(printed))


def record_path(vm: Vm, *key: object) -> Path:
    """Return where to keep what this build of the VM measured for the key."""
    return CACHE / "records" / digest(vm, vm.launcher.stat().st_mtime_ns, key)


def save(path: Path, runs: list[Run]) -> None:
    store(path, json.dumps([asdict(one) for one in runs]))


def load(path: Path) -> list[Run]:
    return [Run(**fields) for fields in json.loads(path.read_text())] if path.exists() else []


def reference_output(arguments: tuple[str, ...], timeout_seconds: float) -> str:
    """Return what HotSpot 17 prints with default flags. It runs only the first time."""
    vm = hotspot(17)
    path = record_path(vm, "reference", arguments)
    if not path.exists():
        save(path, [run(vm, arguments, timeout_seconds)])
    return load(path)[0].output
