"""Reads what a run printed: the lines of java/support/Report.java, and the pauses of -Xlog:gc."""
import re

from .errors import RunError

_PAUSE = re.compile(r"\bPause\b.* ([0-9.]+)ms$", re.MULTILINE)
_TIME = re.compile(r"^time (wall|cpu) (\d+)$", re.MULTILINE)


def reported_seconds(output: str) -> dict[str, float]:
    return {figure: int(nanoseconds) / 1e9 for figure, nanoseconds in _TIME.findall(output)}


def pause_seconds(gc_log: str) -> list[float]:
    return [float(milliseconds) / 1e3 for milliseconds in _PAUSE.findall(gc_log)]


def check(output: str, reference: str, same_library: bool) -> None:
    """Raise RunError unless the output is HotSpot 17's, apart from the lines that are free to differ."""
    free = ("time ",) if same_library else ("time ", "library ")
    actual, expected = ([line for line in text.splitlines() if not line.startswith(free)]
                        for text in (output, reference))
    if not expected:
        raise RunError("HotSpot 17 printed no result to compare with")
    if actual != expected:
        raise RunError(f"the output differs from HotSpot 17's\n  expected: {expected}\n  printed:  {actual}")
