"""Prints the table: every VM's figures, and Tenure's as a ratio to the best peer's."""
import math
import statistics
from collections.abc import Callable
from typing import NamedTuple

from .comparison import Plan, Row
from .vms import Vm
from .workloads import GROUPS

_NAME_WIDTH = 24
_CELL_WIDTH = 9


class Ratio(NamedTuple):
    title: str
    figure: str
    against: Callable[[Vm], bool] = lambda vm: True


_RATIOS = (
    Ratio("total/17", "pauses", lambda vm: vm.library_release == 17),
    Ratio("total/25", "pauses", lambda vm: vm.library_release == 25),
    Ratio("longest", "longest", lambda vm: "-XX:+UseG1GC" not in vm.options),
    Ratio("stopping", "stopping"),
    Ratio("start", "start"),
    Ratio("started", "started"),
    Ratio("p99", "p99"),
    Ratio("wall", "wall"),
    Ratio("cpu", "cpu"),
    Ratio("rss", "rss"),
    Ratio("heap/17", "heap", lambda vm: vm.library_release == 17),
)


def ratio(row: Row, kind: Ratio) -> float | None:
    """Return None if either side is missing. A best peer that never paused can be equalled but not beaten."""
    ours = [figures[kind.figure] for vm, figures in row.medians.items() if not vm.is_peer]
    peers = [figures[kind.figure] for vm, figures in row.medians.items() if vm.is_peer and kind.against(vm)]
    if not ours or not peers:
        return None
    if min(peers) == 0:
        return math.inf if ours[0] else 1.0
    return ours[0] / min(peers)


def _amount(figure: str, value: float) -> str:
    if figure in ("rss", "started", "heap"):
        return f"{value / 2 ** 20:.{1 if value < 100 * 2 ** 20 else 0}f}MB"
    if value >= 1:
        return f"{value:.2f}s"
    return f"{value * 1e3:.1f}ms" if value >= 1e-3 else f"{value * 1e6:.1f}us"


def _cells(texts: list[str]) -> str:
    return "".join(text.rjust(_CELL_WIDTH) for text in texts)


class Table:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._ratios = [kind for kind in _RATIOS if kind.figure in plan.mode.figures]
        self._vm_width = max(_CELL_WIDTH * len(plan.mode.figures), *(len(vm.name) + 1 for vm in plan.vms))

    def _print(self, name: str, ratios: list[str], per_vm: list[str]) -> None:
        columns = "".join(" |" + text.rjust(self._vm_width) for text in per_vm)
        print((name.ljust(_NAME_WIDTH) + _cells(ratios) + columns).rstrip(), flush=True)

    def print_heading(self) -> None:
        plan = self._plan
        print(f"Mode {plan.mode.name}, scale x{plan.scale_factor:g}, median of {plan.runs}. "
              "Ratios are Tenure's figure over the best HotSpot's; lower is better.")
        if plan.reuse_peers:
            print("HotSpot's figures are reused from earlier runs where they exist: good for tuning, not for quoting.")
        self._print("", [""] * len(self._ratios), [vm.name for vm in plan.vms])
        self._print("workload", [kind.title for kind in self._ratios],
                    [_cells(list(plan.mode.figures))] * len(plan.vms))

    def print_row(self, row: Row) -> None:
        ratios = [ratio(row, kind) for kind in self._ratios]
        self._print(row.name,
                    ["-" if value is None else f"{value:.2f}" for value in ratios],
                    ["FAILED" if vm in row.failed else _cells([_amount(*item) for item in row.medians[vm].items()])
                     for vm in self._plan.vms])

    def print_summary(self, rows: list[Row]) -> None:
        for group in GROUPS:
            members = [row for row in rows if row.workload.group == group]
            for kind in self._ratios:
                known = {row.name: value for row in members if (value := ratio(row, kind)) is not None}
                if known:
                    mean = statistics.geometric_mean(known.values()) if all(known.values()) else 0.0
                    worst = max(known, key=known.__getitem__)
                    print(f"{group:8}{kind.title:9}geometric mean {mean:.2f} over {len(known)} of {len(members)}, "
                          f"worst {known[worst]:.2f} ({worst})")
        for row in rows:
            if row.failed:
                print(f"FAILED: {row.name} on {', '.join(vm.name for vm in row.failed)}")
