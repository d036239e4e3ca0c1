"""Finds the smallest heap in which a VM runs a workload."""
import math
import re
from collections.abc import Callable

from . import measure
from .cache import store
from .errors import RunError, note
from .vms import Vm

_FIRST_TRY_MB = 64
_LEAST_MB = 2
_PRECISION = 1.05
_THRASHING_FACTOR = 5


def options(megabytes: int) -> tuple[str, ...]:
    return f"-Xms{megabytes}m", f"-Xmx{megabytes}m"


def real_bytes(vm: Vm, megabytes: int) -> int:
    """Return the heap that those options give. HotSpot rounds it up to a multiple of 2 MB."""
    table = measure.run(vm, (*options(megabytes), "-XX:+PrintFlagsFinal", "-version"), timeout_seconds=60).output
    return int(re.findall(r" MaxHeapSize += (\d+)", table)[0])


def search(fits: Callable[[int], bool], ample_mb: int, first_mb: int = _FIRST_TRY_MB) -> int:
    """Return the least size that fits, within the precision. Raise RunError if even an ample one does not."""
    too_small, enough = _LEAST_MB - 1, first_mb
    while not fits(enough):
        if enough >= ample_mb:
            raise RunError(f"it fails in every heap up to {enough} MB")
        too_small, enough = enough, enough * 2
    while enough > max(too_small + 1, too_small * _PRECISION):
        middle = max(too_small + 1, math.isqrt(too_small * enough))
        too_small, enough = (too_small, middle) if fits(middle) else (middle, enough)
    return enough


def smallest_mb(vm: Vm, arguments: tuple[str, ...], timeout_seconds: float, check: Callable[[str], None],
                reuse: bool, guess_mb: int | None = None) -> int:
    """A heap is too small if the run fails, prints other results, or takes five times as long as with no limit."""
    path = measure.record_path(vm, "smallest heap", arguments)
    if not (reuse and path.exists()):
        note(f"searching for the smallest heap of {vm.name} on {arguments[-2]}")
        unlimited = measure.run(vm, arguments, timeout_seconds)
        check(unlimited.output)

        def fits(megabytes: int) -> bool:
            try:
                patience_seconds = _THRASHING_FACTOR * unlimited.figures["elapsed"]
                check(measure.run(vm, options(megabytes) + arguments, patience_seconds).output)
            except RunError:
                return False
            return True

        store(path, str(search(fits, int(4 * unlimited.figures["rss"]) >> 20, guess_mb or _FIRST_TRY_MB)))
    return int(path.read_text())
