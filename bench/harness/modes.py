"""The ways to compare: each mode's flags, length of run, peers and figures."""
from dataclasses import dataclass

from .vms import Vm
from .workloads import Workload

_COLLECTORS = ("Serial", "Parallel", "G1")


def with_collector(peer: Vm, name: str) -> Vm:
    headers = ("-XX:+UseCompactObjectHeaders",) if peer.library_release >= 25 else ()
    return peer.variant(f"-{name.lower()}", f"-XX:+Use{name}GC", *headers)


@dataclass(frozen=True)
class Mode:
    name: str
    options: tuple[str, ...] = ()
    is_long: bool = False
    figures: tuple[str, ...] = ("wall", "cpu", "rss")
    groups: tuple[str, ...] = ("apps", "kernels")
    each_collector: bool = False

    def scale(self, workload: Workload, factor: float) -> int:
        scales = workload.scales
        base = scales.interpreted if "-Xint" in self.options else scales.default
        return max(1, round(base * factor * (scales.long_factor if self.is_long else 1)))

    def variants(self, vm: Vm) -> list[Vm]:
        if not (self.each_collector and vm.is_peer):
            return [vm]
        return [with_collector(vm, name) for name in _COLLECTORS]


MODES = {mode.name: mode for mode in (
    Mode("int", ("-Xint",)),
    Mode("default"),
    Mode("long", ("-Dwarm=true",), is_long=True),
    Mode("gc", figures=("pauses", "longest", "stopping", "wall"), groups=("heap",), each_collector=True),
    Mode("server", figures=("start", "started", "p99", "wall", "cpu", "rss"), groups=("servers",)),
    Mode("start-up", groups=("startup",)),
    Mode("min-heap", figures=("heap",), groups=("apps",), each_collector=True),
)}
