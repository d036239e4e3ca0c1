"""Reads what a run printed: the lines of java/support/Report.java, and the pauses of -Xlog:gc,safepoint."""
import re

from .errors import RunError

_PAUSE = re.compile(r"\bPause\b.* ([0-9.]+)ms$", re.MULTILINE)
_REACHING = re.compile(r"Reaching safepoint: (\d+) ns")
_TIME = re.compile(r"^time (wall|cpu|start|p99) (\d+)$", re.MULTILINE)
_SIZE = re.compile(r"^size (started) (\d+)$", re.MULTILINE)


def reported_figures(output: str) -> dict[str, float]:
    return ({figure: int(nanoseconds) / 1e9 for figure, nanoseconds in _TIME.findall(output)}
            | {figure: float(size) for figure, size in _SIZE.findall(output)})


def pause_figures(log: str) -> dict[str, float]:
    """Return the total and the longest pause, and the mean time that it took to stop the threads."""
    pauses = [float(milliseconds) / 1e3 for milliseconds in _PAUSE.findall(log)]
    stops = [int(nanoseconds) / 1e9 for nanoseconds in _REACHING.findall(log)]
    return {"pauses": sum(pauses), "longest": max(pauses, default=0.0), "stopping": sum(stops) / max(len(stops), 1)}


def check(output: str, reference: str, same_library: bool) -> None:
    """Raise RunError unless the output is HotSpot 17's, apart from the lines that are free to differ."""
    free = ("time ", "size ", *(() if same_library else ("library ",)))
    actual, expected = ([line for line in text.splitlines() if not line.startswith(free)]
                        for text in (output, reference))
    if not reference.strip():
        raise RunError("HotSpot 17 printed no result to compare with")
    if actual != expected:
        raise RunError(f"the output differs from HotSpot 17's\n  expected: {expected}\n  printed:  {actual}")
