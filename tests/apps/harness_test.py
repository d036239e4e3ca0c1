#!/usr/bin/env python3
"""Tests that the harness of bench/ rejects wrong runs and computes the right figures. It starts no JVM."""
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from harness import comparison, errors, heap_size, measure, output, report, vms, workloads  # noqa: E402


class OutputTest(unittest.TestCase):
    REFERENCE = "time wall 5\nresult rows 1\nlibrary bytes 2\n"

    def test_times_may_differ(self) -> None:
        printed = "time wall 7000\nresult rows 1\nlibrary bytes 2\n"
        output.check(printed, self.REFERENCE, same_library=True)
        self.assertEqual(output.reported_figures(printed), {"wall": 7e-6})

    def test_wrong_missing_and_extra_lines_are_rejected(self) -> None:
        for printed in ("result rows 9\n", "", self.REFERENCE + "warning\n"):
            self.assertRaises(errors.RunError, output.check, printed, self.REFERENCE, False)

    def test_library_results_count_only_on_the_same_library(self) -> None:
        printed = "result rows 1\nlibrary bytes 3\n"
        output.check(printed, self.REFERENCE, same_library=False)
        self.assertRaises(errors.RunError, output.check, printed, self.REFERENCE, True)

    def test_an_empty_reference_is_rejected(self) -> None:
        self.assertRaises(errors.RunError, output.check, "", "", True)

    def test_only_pauses_are_counted(self) -> None:
        log = ("[0.1s][info][gc] GC(0) Pause Young (Allocation Failure) 17M->1M(61M) 2.000ms\n"
               "[0.2s][info][gc] GC(1) Concurrent Mark Cycle 90.000ms\n"
               "[0.3s][info][gc] GC(1) Pause Remark 9M->9M(61M) 500.000ms\n"
               '[0.3s][info][safepoint] Safepoint "A", Reaching safepoint: 1000 ns, At safepoint: 7 ns\n'
               '[0.4s][info][safepoint] Safepoint "B", Reaching safepoint: 1000 ns, At safepoint: 9 ns\n')
        self.assertEqual(output.pause_figures(log), {"pauses": 0.502, "longest": 0.5, "stopping": 1e-6})


class FigureTest(unittest.TestCase):
    def test_a_failing_launcher_is_reported(self) -> None:
        with self.assertRaisesRegex(errors.RunError, "exit status 1"):
            measure.run(vms.Vm("broken", Path("/bin/false"), 17), (), timeout_seconds=60)

    def test_each_figure_is_compared_with_the_peer_that_is_best_on_it(self) -> None:
        row = comparison.Row(workloads.find("h2"), {
            vms.Vm("old", Path(), 17): {"wall": 4, "rss": 10},
            vms.Vm("new", Path(), 25): {"wall": 2, "rss": 20},
            vms.Vm("ours", Path(), 17, is_peer=False): {"wall": 1, "rss": 30}})
        self.assertEqual([report.ratio(row, report.Ratio(name, name)) for name in ("wall", "rss")], [0.5, 3])

    def test_the_heap_search_is_within_five_percent(self) -> None:
        for needed in range(2, 1000):
            found = heap_size.search(lambda megabytes: megabytes >= needed, ample_mb=1000)
            self.assertTrue(needed <= found <= needed * 1.05, f"found {found} MB for {needed} MB")

    def test_the_heap_search_gives_up(self) -> None:
        self.assertRaises(errors.RunError, heap_size.search, lambda megabytes: False, 1000)


if __name__ == "__main__":
    unittest.main()
