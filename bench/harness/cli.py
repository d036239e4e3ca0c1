"""Runs workloads on Tenure and on HotSpot 17 and 25, checks their output, and prints ratios of time and memory."""
import argparse
import math
import shlex
from dataclasses import replace
from pathlib import Path

from . import vms, workloads
from .cache import install
from .comparison import Comparison, Plan
from .errors import HarnessError
from .modes import MODES
from .report import Table


def _positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return float(text)


def _factors(text: str) -> list[float]:
    return [_positive(word) for word in text.split(",")]


def _count(text: str) -> int:
    _positive(text)
    return int(text)


def _names(text: str) -> list[str]:
    return text.split(",")


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog="docs/benchmarks.md describes the modes.")
    add = parser.add_argument
    add("--mode", choices=MODES, default="default")
    add("--only", type=_names, metavar="A,B", help="run these workloads")
    add("--group", choices=workloads.GROUPS, action="append", help="run this group; may be repeated")
    add("--runs", type=_count, default=1, metavar="N", help="take the median of N interleaved runs (1)")
    add("--vms", type=_names, default=vms.NAMES, metavar="A,B", help="some of tenure,17,25 (all)")
    add("--tenure", type=Path, metavar="PATH", help="use this launcher and build nothing")
    add("--flags", type=shlex.split, default=[], help="more options for Tenure alone: --flags='-Xmn64m'")
    add("--scale", type=_positive, default=1.0, metavar="F", help="multiply the size of each workload (1)")
    add("--heap", type=_count, metavar="MB", help="give every VM this -Xms and -Xmx")
    add("--max-heap", type=_count, metavar="MB", help="give every VM this -Xmx alone")
    add("--heap-factor", type=_factors, default=[2.0], metavar="F,G",
        help="in gc mode, the heaps as multiples of HotSpot 17's smallest (2)")
    add("--data-factor", type=_count, default=1, metavar="N",
        help="in gc mode, multiply both the size of each workload and its heap, with no new search (1)")
    add("--timeout", type=_positive, default=900.0, metavar="SECONDS", help="fail a run that takes longer (900)")
    add("--reuse-peers", action="store_true", help="reuse HotSpot's figures from the last run that measured them")
    add("--list", action="store_true", help="list the workloads")
    add("--print-command", metavar="NAME", help="print the java arguments of a workload in this mode")
    return parser.parse_args()


def _chosen_vms(options: argparse.Namespace) -> list[vms.Vm]:
    """HotSpot 17 comes first, since its output is the reference."""
    for name in options.vms:
        if name not in vms.NAMES:
            raise HarnessError(f"no VM is called '{name}'; the names are {', '.join(vms.NAMES)}")
    chosen = [vms.hotspot(release) for release in (17, 25) if str(release) in options.vms]
    if "tenure" in options.vms:
        chosen.append(vms.tenure(options.tenure, tuple(options.flags)))
    return [variant for vm in chosen for variant in MODES[options.mode].variants(vm)]


def _chosen_workloads(options: argparse.Namespace) -> list[workloads.Workload]:
    if options.only:
        return [workloads.find(name) for name in options.only]
    groups = options.group or MODES[options.mode].groups
    return [workload for workload in workloads.WORKLOADS if workload.group in groups]


def _plan(options: argparse.Namespace, chosen_vms: list[vms.Vm]) -> Plan:
    mode = MODES[options.mode]
    if options.max_heap:
        mode = replace(mode, options=(*mode.options, f"-Xmx{options.max_heap}m"))
    return Plan(mode, chosen_vms, options.runs, options.scale, options.data_factor, options.heap,
                options.timeout, options.reuse_peers)


def main() -> int:
    options = _parse()
    if options.list:
        for workload in workloads.WORKLOADS:
            print(f"{workload.name:18}{workload.group}")
        return 0
    if options.print_command:
        comparison = Comparison(_plan(options, []), workloads.find(options.print_command), options.heap_factor[0])
        print(shlex.join(comparison.arguments()))
        return 0
    chosen = _chosen_workloads(options)
    for tool in {tool for workload in chosen for tool in workload.tools}:
        install(tool)
    plan = _plan(options, _chosen_vms(options))
    comparisons = [Comparison(plan, workload, factor) for workload in chosen for factor in options.heap_factor]
    table = Table(plan)
    table.print_heading()
    rows = []
    for comparison in comparisons:
        rows.append(comparison.run())
        table.print_row(rows[-1])
    table.print_summary(rows)
    return 1 if any(row.failed for row in rows) else 0
