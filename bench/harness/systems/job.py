"""Starts the processes of one system. None outlives the script, however that ends."""
import shlex
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..errors import RunError

LOOPBACK = "127.0.0.1"
_TIED_TO_PARENT = ("setpriv", "--pdeathsig", "KILL")
_ERROR_LINES = 30
_POLL_SECONDS = 0.01

Word = str | int | Path


def result(name: str, value: object) -> None:
    print("result", name, value, flush=True)


def report_time(figure: str, seconds: float) -> None:
    print("time", figure, round(seconds * 1e9), flush=True)


def free_ports(count: int) -> list[int]:
    with ExitStack() as sockets:
        ports = [sockets.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)]
    return ports


def _failure(cause: str, output: str) -> RunError:
    return RunError("\n".join([cause, *output.splitlines()[-_ERROR_LINES:]]))


def run(*command: Word, stdin: str = "") -> str:
    """Return the standard output of a command that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run([*_TIED_TO_PARENT, *words], input=stdin, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise _failure(f"exit status {done.returncode}: {shlex.join(words)[:300]}", done.stderr + done.stdout)
    return done.stdout


class Process:
    """A process in the background, whose output goes to NAME.log."""

    def __init__(self, name: str, command: tuple[Word, ...]) -> None:
        self._log = Path(f"{name}.log")
        with self._log.open("w") as log:
            self._process = subprocess.Popen([*_TIED_TO_PARENT, *map(str, command)], stdin=subprocess.DEVNULL,
                                             stdout=log, stderr=subprocess.STDOUT)
        self.pid = self._process.pid

    def output(self) -> str:
        return self._log.read_text(errors="replace")

    def await_that(self, is_ready: Callable[[], bool]) -> None:
        while True:
            status = self._process.poll()
            if is_ready():
                return
            if status is not None:
                raise _failure(f"{self._log.stem} ended early, with status {status}", self.output())
            time.sleep(_POLL_SECONDS)

    def await_line(self, text: str) -> None:
        self.await_that(lambda: text in self.output())

    def finish(self, expected_status: int = 0) -> str:
        if self._process.wait() != expected_status:
            raise _failure(f"{self._log.stem} ended with status {self._process.returncode}", self.output())
        return self.output()

    def stop(self) -> None:
        """A VM that gets SIGTERM runs its shutdown hooks and exits with 143."""
        self._process.terminate()
        self.finish(143)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


@dataclass(frozen=True)
class Job:
    home: Path
    scale: int
    files: Path  # its folder of bench/systems, with what was built from it
    jars: Path
    _servers: ExitStack

    def tool(self, name: str) -> Path:
        return self.home / "bin" / name

    def java(self, *arguments: Word) -> tuple[Word, ...]:
        """Return the command that runs a class of the system."""
        return (self.tool("java"), "-cp", f"{self.files}:{self.jars}/*", *arguments)

    def start(self, name: str, *command: Word) -> Process:
        process = Process(name, command)
        self._servers.callback(process.kill)
        return process


def relay_results(output: str) -> None:
    """Print the lines in which a Java program gave its results."""
    lines = [line for line in output.splitlines() if line.startswith("result ")]
    if not lines:
        raise _failure("the program printed no result", output)
    print(*lines, sep="\n", flush=True)
