"""Measures one workload on every VM in turn, and checks each output."""
import statistics
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from . import heap_size, measure, output, programs
from .errors import RunError, note
from .modes import Mode, with_collector
from .vms import Vm, hotspot
from .workloads import Workload


@dataclass(frozen=True)
class Plan:
    mode: Mode
    vms: list[Vm]
    runs: int
    scale_factor: float
    data_factor: int
    heap_mb: int | None
    timeout_seconds: float
    reuse_peers: bool


@dataclass
class Row:
    workload: Workload
    medians: dict[Vm, dict[str, float]] = field(default_factory=dict)
    failed: list[Vm] = field(default_factory=list)
    heap_mb: int | None = None

    @property
    def name(self) -> str:
        return self.workload.name + (f" {self.heap_mb}MB" if self.heap_mb else "")


def _is_reference(vm: Vm) -> bool:
    return vm.is_peer and vm.library_release == 17


class Comparison:
    def __init__(self, plan: Plan, workload: Workload, heap_factor: float) -> None:
        self._plan = plan
        self._heap_factor = heap_factor
        self._row = Row(workload)
        self._scale = plan.mode.scale(workload, plan.scale_factor) * plan.data_factor
        self._plain_arguments = programs.arguments(workload, self._scale)
        self._reference: str | None = None

    def arguments(self) -> tuple[str, ...]:
        """Return the arguments that every VM gets, with the heap size where the plan fixes it."""
        plan, row = self._plan, self._row
        row.heap_mb = plan.heap_mb
        if row.heap_mb is None and "pauses" in plan.mode.figures:
            row.heap_mb = round(self._heap_factor * self._unit_heap_mb() * plan.data_factor)
        heap_options = heap_size.options(row.heap_mb) if row.heap_mb else ()
        return programs.arguments(row.workload, self._scale, plan.mode.options + heap_options)

    def run(self) -> Row:
        plan, arguments = self._plan, self.arguments()
        records = {vm: measure.record_path(vm, arguments, plan.mode.name) for vm in plan.vms if vm.is_peer}
        runs = {vm: measure.load(records[vm]) if plan.reuse_peers and vm.is_peer else [] for vm in plan.vms}
        self._reference = next((runs[vm][0].output for vm in plan.vms if runs[vm] and _is_reference(vm)), None)
        fresh = [vm for vm in plan.vms if not runs[vm]]
        for _ in range(plan.runs):
            working = [vm for vm in fresh if vm not in self._row.failed]
            started = self._start_together(working, arguments) if self._row.workload.takes_turns else {}
            for vm in working:
                runs[vm] += self._attempt(vm, arguments, started.get(vm))
        for vm in plan.vms:
            if vm not in self._row.failed:
                self._row.medians[vm] = {figure: statistics.median(run.figures[figure] for run in runs[vm])
                                         for figure in plan.mode.figures}
                if vm.is_peer:
                    measure.save(records[vm], runs[vm])
        return self._row

    def _measure(self, vm: Vm, arguments: tuple[str, ...]) -> measure.Run:
        return measure.run(vm, arguments, self._plan.timeout_seconds, log_pauses="pauses" in self._plan.mode.figures,
                           meter=programs.meter_for(self._row.workload))

    def _start_together(self, vms: list[Vm], arguments: tuple[str, ...]) -> dict[Vm, Future[measure.Run]]:
        """Return once all have ended."""
        with tempfile.NamedTemporaryFile() as baton, ThreadPoolExecutor(len(vms) or 1) as pool:
            return {vm: pool.submit(self._measure, vm, (f"-Dbaton={baton.name}", *arguments)) for vm in vms}

    def _attempt(self, vm: Vm, arguments: tuple[str, ...], started: Future[measure.Run] | None) -> list[measure.Run]:
        figures = self._plan.mode.figures
        try:
            if "heap" in figures:
                megabytes = self._smallest_heap_mb(vm, vm.is_peer and self._plan.reuse_peers, self._unit_heap_mb())
                return [measure.Run(self._reference or "", {"heap": heap_size.real_bytes(vm, megabytes)})]
            run = started.result() if started else self._measure(vm, arguments)
            self._check(vm, run.output)
            return [run]
        except RunError as error:
            note(f"{self._row.workload.name} failed on {vm.name}: {error}")
            self._row.failed.append(vm)
            return []

    def _unit_heap_mb(self) -> int:
        """Return HotSpot 17's smallest heap, before the data is multiplied."""
        unit = Comparison(replace(self._plan, data_factor=1), self._row.workload, 1)
        return unit._smallest_heap_mb(with_collector(hotspot(17), "G1"), reuse=True)

    def _smallest_heap_mb(self, vm: Vm, reuse: bool, guess_mb: int | None = None) -> int:
        return heap_size.smallest_mb(vm, self._plain_arguments, self._plan.timeout_seconds,
                                     lambda printed: self._check(vm, printed), reuse, guess_mb)

    def _check(self, vm: Vm, printed: str) -> None:
        """The reference is HotSpot 17's first output, or its recorded one if another VM ran first."""
        if self._reference is None:
            self._reference = printed if _is_reference(vm) else measure.reference_output(
                self._plain_arguments, self._plan.timeout_seconds)
        output.check(printed, self._reference, same_library=vm.library_release == 17)
