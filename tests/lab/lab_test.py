#!/usr/bin/env python3
"""Runs tenure-lab as a user would. ctest sets the environment, and runs each class as a test of its own."""
import csv
import gzip
import html
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
HOME = Path(os.environ["TENURE_HOME"])
LAB = str(HOME / "bin/tenure-lab")
JOB = ("-cp", os.environ["JOB_CLASSES"], "Job")
MARKUP = "</script><img src=x onerror=alert(1)><b>{{data}}<!--"

Result = subprocess.CompletedProcess[str]


class LabCase(unittest.TestCase):
    """Each test works in an empty folder, whose name needs quoting."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="lab 100%p: it's ")
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)

    def lab(self, *arguments: str, code: int = 0, **environment: str) -> Result:
        result = subprocess.run([LAB, *arguments], capture_output=True, text=True, env=os.environ | environment)
        self.assertEqual(result.returncode, code, result.stdout + result.stderr)
        return result

    def rows(self, folder: str = "out") -> list[dict[str, str]]:
        with open(f"{folder}/results.csv", newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def page_data(self, path: str) -> Any:
        return json.loads(re.findall(r'id="data">(.*?)</script>', Path(path).read_text("utf-8"))[0])

    def eventually(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 200
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)


def write_long_log(path: str, count: int) -> None:
    """One full pause of 900 ms hides among young ones of 1 to 2 ms."""
    with open(path, "w") as log:
        for i in range(count):
            kind, millis = ("Full", 900.0) if i == count // 3 else ("Young", 1 + i % 1000 / 1000)
            log.write(f"[{i + 1}.000s][info][gc] GC({i}) Pause {kind} (Allocation Failure) "
                      f"{90 + i % 7}M->{20 + i * 30 // count}M(128M) {millis:.3f}ms\n")


def write_log_with_markup(path: str) -> None:
    lines = [f"Site allocated=900 survived=80 promoted=70 class={MARKUP} at=a.B.<init>(B.java:12)",
             f"Dead bytes=64 variable={MARKUP} at=a.B.run(B.java:3)"]
    log = (HERE / "logs/g1-17.log").read_text()
    Path(path).write_text(log + "".join(f"[1.000s][info][gc] {line}\n" for line in lines))


class CommandLineTest(LabCase):
    def test_help_covers_each_command(self) -> None:
        commands = re.findall(r"^  (\w+) +[A-Z]", self.lab("--help").stdout, re.MULTILINE)
        self.assertEqual(commands, ["minheap", "sweep", "tune", "report", "run", "merge"])
        manual = (HERE.parents[1] / "docs/lab.md").read_text()
        for command in commands:
            text = self.lab(command, "--help").stdout
            self.assertIn(f"Usage: tenure-lab {command}", text)
            for option in re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE):
                self.assertIn(option, manual)

    def test_mistakes_are_named_and_leave_nothing_behind(self) -> None:
        sweep = "sweep --out out"
        for arguments, words in {
            "swept": "'swept' is not a command",
            "minheap -cp . Main": "go after '--'",
            "minheap --": "no job to run",
            "tune --goal speed -- Main": "throughput, pause or footprint",
            "tune --goal pause --budget soon -- Main": "--budget takes a time",
            "sweep -- Main": "--out",
            f"{sweep} --runs 0 -- Main": "--runs takes a whole number",
            f"{sweep} --runs 6000 --vary Xmx=1g,2g -- Main": "more than 10000 runs",
            f"{sweep} --vary Xmx=64 -- Main": "'64' is neither a size",
            f"{sweep} --vary MaxTenuringTreshold=1,2 -- Main": "Did you mean 'MaxTenuringThreshold'",
            f"{sweep} --vm /no/java -- Main": "no JVM at '/no/java'",
        }.items():
            self.assertIn(words, self.lab(*arguments.split(), code=2).stderr)
        self.assertIn("line break", self.lab("sweep", "--list", "--out", "a\nb", "--", "Main", code=2).stderr)
        self.assertEqual(os.listdir(), [])

    def test_setting_that_would_undo_ours_is_refused(self) -> None:
        Path("options").write_text("-ea\r\n-Xmx1g\r\n")
        self.assertIn("@options sets Xmx", self.lab("minheap", "--", "@options", *JOB, code=2).stderr)
        self.assertIn("_JAVA_OPTIONS", self.lab("minheap", "--", *JOB, code=2, _JAVA_OPTIONS="-Xmx1g").stderr)
        for axis, setting, name in (("flags=default,-ea -XX:MaxHeapSize=2g", "-Xmx1g", "Xmx"),
                                    ("InitialHeapSize=8m", "-Xms1g", "Xms"), ("Dmode=a,b", "-Dmode=c", "Dmode")):
            result = self.lab("sweep", "--vary", axis, "--out", "out", "--", *JOB, code=2, _JAVA_OPTIONS=setting)
            self.assertIn(f"_JAVA_OPTIONS sets {name},", result.stderr)


class MinheapTest(LabCase):
    def test_heap_suffices_for_a_worker_whose_death_leaves_the_exit_code_0(self) -> None:
        job = ("-XX:-ExitOnOutOfMemoryError", "-Dmode=worker", *JOB)
        last_line = self.lab("minheap", "--", "-Xms256m", "-Xmx256m", *job).stdout.splitlines()[-1]
        self.assertRegex(last_line, r"^2[0-5]m$")  # it holds 20 MB
        for megabytes, runs_out in ((int(last_line[:-1]) + 1, False), (int(last_line[:-1]) - 2, True)):
            run = subprocess.run([HOME / "bin/tenure", f"-Xmx{megabytes}m", *job], capture_output=True, check=True)
            self.assertEqual(b"OutOfMemoryError" in run.stderr, runs_out)

    def test_initial_heap_in_the_environment_is_no_floor(self) -> None:
        result = self.lab("minheap", "--", "-Dmode=talk", *JOB, JAVA_TOOL_OPTIONS="-Xms64m -Xmx64m")
        self.assertLess(int(result.stdout.removesuffix("m\n")), 16)

    def test_floor_that_is_no_want_of_memory_is_pointed_out(self) -> None:
        result = self.lab("minheap", "--", "-Xmn30m", "-Xmx64m", "-Dmode=talk", *JOB)
        self.assertRegex(result.stderr, r"did not run out of memory, so it may need less: .*-Xmn")

    def test_job_that_never_works_gets_no_size(self) -> None:
        result = self.lab("minheap", "--", "-Dmode=throw", *JOB, code=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("IllegalStateException: thrown", result.stderr)


class SweepTest(LabCase):
    def test_grid_is_interleaved_over_jvms_and_multiples_of_the_smallest_heap(self) -> None:
        result = self.lab("sweep", "--vary", "Xmx=2x,3x", "--runs", "2", "--out", "out",
                          "--vm", f"serial={os.environ['TENURE_JDK']} -XX:+UseSerialGC", "--", *JOB)
        smallest = int(re.findall(r"1x is (\d+)m", result.stdout)[0])
        self.assertRegex(result.stderr, r"\[1/8, .* left\]")
        rows = self.rows()
        self.assertEqual([(row["repeat"], row["Xmx"], row["vm"]) for row in rows],
                         [(n, heap, vm) for n in "12" for heap in ("2x", "3x") for vm in ("tenure", "serial")])
        for row in rows:
            self.assertEqual(row["status"], "ok")
            self.assertAlmostEqual(float(row["max_heap_mb"]), smallest * int(row["Xmx"][0]), delta=2)
            log = Path(f"out/runs/{int(row['run']):04}.gc.log").read_text()
            pauses = [float(millis) for millis in re.findall(r"Pause .* ([\d.]+)ms", log)]
            self.assertEqual(int(row["pauses"]), len(pauses))
            self.assertAlmostEqual(float(row["pause_total_ms"]), sum(pauses), places=2)
        paused = self.page_data("out/report.html")["sweep"]["settings"][1]["measures"]["pause_total_ms"]
        first, second = (float(rows[i]["pause_total_ms"]) for i in (1, 5))
        self.assertAlmostEqual(paused["mean"], (first + second) / 2, places=2)
        self.assertAlmostEqual(paused["margin"], 12.7062 * abs(first - second) / 2, delta=0.1)

    def test_our_flags_win_over_options_between_jar_and_its_file(self) -> None:
        with zipfile.ZipFile("job.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Main-Class: Job\n")
            jar.write(f"{os.environ['JOB_CLASSES']}/Job.class", "Job.class")
        self.lab("sweep", "--vary", "Xmx=32m", "--runs", "1", "--out", "out",
                 "--", "-jar", "-Xmx1g", "-Dmode=talk", "job.jar", "-Xmx2g")
        self.assertEqual(self.rows()[0]["max_heap_mb"], "32")

    def test_run_during_which_we_were_suspended_is_done_again(self) -> None:
        with subprocess.Popen([LAB, "sweep", "--runs", "1", "--out", "out", "--", "-Dmode=stall", *JOB],
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as sweep:
            self.eventually(Path("stalled").exists)
            sweep.send_signal(signal.SIGSTOP)
            self.eventually(lambda: ") T " in Path(f"/proc/{sweep.pid}/stat").read_text())
            os.kill(int(Path("stalled").read_text()), signal.SIGKILL)
            sweep.send_signal(signal.SIGCONT)
            self.assertIn("suspended, so it is run again", sweep.communicate()[1])
        self.assertEqual([row["status"] for row in self.rows()], ["ok"])

    def test_each_way_of_failing_is_told_apart(self) -> None:
        self.lab("sweep", "--vary", "Dmode=talk,throw,worker,pool,direct", "--runs", "1", "--out", "out",
                 "--", "-Xmx16m", *JOB)
        rows = self.rows()
        self.assertEqual([row["status"] for row in rows], ["ok", "crash", "oom", "oom", "oom"])
        self.assertEqual([bool(row["wall_seconds"]) for row in rows], [True, False, False, False, False])
        self.assertIn("IllegalStateException", rows[1]["detail"])
        self.lab("sweep", "--timeout", "200ms", "--runs", "1", "--out", "slow", "--", "-Dmode=stall", *JOB, code=1)
        self.assertEqual(self.rows("slow")[0]["status"], "timeout")

    def test_failed_run_is_not_averaged_in(self) -> None:
        Path("flaky").write_text(f"#!/bin/sh\nmkdir once && kill -SEGV $$\nexec '{HOME}/bin/tenure' \"$@\"\n")
        Path("flaky").chmod(0o755)
        result = self.lab("sweep", "--vm", "./flaky", "--runs", "2", "--out", "out", "--", "-Dmode=talk", *JOB)
        rows = self.rows()
        self.assertEqual((rows[1]["status"], rows[1]["detail"]), ("crash", "killed by SIGSEGV"))
        flaky = self.page_data("out/report.html")["sweep"]["settings"][1]
        self.assertAlmostEqual(flaky["measures"]["wall_seconds"]["mean"], float(rows[3]["wall_seconds"]), delta=0.001)
        self.assertIn("Fastest: tenure", result.stdout)

    def test_killed_sweep_resumes_and_keeps_its_finished_runs(self) -> None:
        command = ("sweep", "--vary", "Dmode=talk,stall", "--runs", "2", "--out", "out", "--", *JOB)
        with subprocess.Popen([LAB, *command], stderr=subprocess.DEVNULL) as sweep:
            try:
                self.eventually(Path("stalled").exists)
                self.assertIn("another tenure-lab is at work", self.lab(*command, code=1).stderr)
            finally:
                sweep.kill()
        program = Path(f"/proc/{Path('stalled').read_text()}/exe")
        self.eventually(lambda: not os.path.exists(program))
        finished = self.rows()
        self.assertEqual(len(finished), 1)
        self.assertIn("1 of 4 runs are already finished", self.lab(*command).stderr)
        self.assertEqual(self.rows()[:1], finished)
        self.assertEqual([row["status"] for row in self.rows()], ["ok"] * 4)

    def test_results_are_only_ever_added_to(self) -> None:
        job = ("--out", "out", "--", "-Dmode=talk", *JOB)
        self.lab("sweep", "--runs", "1", *job)
        first = self.rows()
        self.assertIn("another --vary", self.lab("sweep", "--vary", "Xmx=1g", *job, code=1).stderr)
        self.assertIn("Rewrote", self.lab("sweep", "--runs", "2", *job).stderr)
        self.assertEqual((len(self.rows()), self.rows()[:1]), (2, first))

        plan = Path("out/sweep.json")
        plan.write_text(plan.read_text().replace('"format": 1', '"format": 2'))
        self.assertIn("is in format 2", self.lab("sweep", "--runs", "2", *job, code=1).stderr)
        plan.unlink()
        self.assertIn("already holds results.csv", self.lab("sweep", *job, code=1).stderr)
        self.assertEqual(len(self.rows()), 2)

    def test_users_text_stays_text(self) -> None:
        self.lab("sweep", "--vary", "Dnote==1+1,é\"x,-1,-1+1", "--runs", "1", "--out", "out",
                 "--", "-Dmode=throw", *JOB, MARKUP + ',\n"', code=1)
        rows = self.rows()
        self.assertEqual([row["Dnote"] for row in rows], ["'=1+1", "é\"x", "-1", "'-1+1"])
        again = subprocess.run(rows[0]["command"], shell=True, capture_output=True, text=True)
        self.assertIn(MARKUP + ',\n"', again.stderr)
        self.assertNotIn("<img", Path("out/report.html").read_text("utf-8"))


class ClusterTest(LabCase):
    def test_listed_commands_run_anywhere_and_merge(self) -> None:
        sweep = ("sweep", "--list", "--vary", "Xmx=32m,64m", "--runs", "2", "--out", "out", "--", "-Dmode=talk", *JOB)
        commands = self.lab(*sweep).stdout.splitlines()
        self.assertEqual(len(commands), 4)
        shutil.copytree("out", "copy")
        running = [subprocess.Popen(command, shell=True, cwd="/") for command in commands[:2]]
        self.assertEqual([process.wait() for process in running], [0, 0])
        self.assertEqual(self.lab(*sweep).stdout.splitlines(), commands[2:])
        self.assertIn("already finished", self.lab("run", "out", "1").stderr)
        self.assertIn("2 still to do", self.lab("merge", "out").stdout)
        own = self.rows()

        for run in "234":
            self.lab("run", "copy", run)
        self.assertIn("Left 1 run in copy", self.lab("merge", "out", "copy", "--out", "all").stderr)
        self.assertEqual([row["run"] for row in self.rows("all")], ["1", "2", "3", "4"])
        self.assertEqual(self.rows("all")[:2], own)

    def test_different_sweeps_do_not_merge(self) -> None:
        for name in ("a", "b"):
            self.lab("sweep", "--list", "--out", name, "--", *JOB, name)
        self.assertIn("other JVM arguments", self.lab("merge", "a", "b", code=1).stderr)


class TuneTest(LabCase):
    def tune(self, *job: str, goal: str = "pause") -> list[str]:
        return self.lab("tune", "--goal", goal, "--budget", "1h", "--max-slowdown", "1000",
                        "--vm", str(HERE / "scripted-jvm"), "--", *job).stdout.splitlines()

    def test_real_gain_is_confirmed(self) -> None:
        lines = self.tune("real")
        self.assertRegex(lines[-2], r"^Confirmed: the longest pause falls by (49|50)%")
        self.assertEqual(lines[-1], "Recommended flags: -XX:MaxTenuringThreshold=1")

    def test_lucky_runs_are_not_confirmed(self) -> None:
        lines = self.tune("lucky")
        self.assertIn("MaxTenuringThreshold=1", lines[0])
        self.assertIn("within the noise", lines[-2])
        self.assertEqual(lines[-1], "Recommended flags: none; keep the defaults")

    def test_flags_that_hang_in_a_fresh_run_are_not_recommended(self) -> None:
        lines = self.tune("hangs")
        self.assertIn("failed or hung", lines[-2])
        self.assertEqual(lines[-1], "Recommended flags: none; keep the defaults")

    def test_smaller_heap_is_recommended_with_the_initial_heap_that_it_ran_with(self) -> None:
        lines = self.tune("-Xms1g", "-Xmx1g", "bloated", goal="footprint")
        self.assertRegex(lines[-1], r"^Recommended flags: -Xms(\d+m) -Xmx\1\b")

    def test_jobs_own_flag_is_left_alone(self) -> None:
        self.assertIn("within the noise", self.tune("-XX:MaxTenuringThreshold=7", "real")[0])
        self.assertNotIn("Threshold=1", Path("calls").read_text())

    def test_budget_ends_a_job_that_hangs(self) -> None:
        result = self.lab("tune", "--goal", "throughput", "--budget", "300ms", "--", "-Dmode=stall", *JOB, code=1)
        self.assertIn("the budget ran out", result.stderr)


class TuneTenureTest(LabCase):
    def test_footprint_falls(self) -> None:
        result = self.lab("tune", "--goal", "footprint", "--budget", "1h", "--max-slowdown", "1000",
                          "--", "-Dcount=400000", *JOB)
        self.assertIn("Confirmed: the peak memory falls", result.stdout)


class ReportTest(LabCase):
    def test_rotated_log_with_other_decorators_gives_the_figures_of_a_plain_one(self) -> None:
        for name, vm in (("tenure", HOME), ("hotspot", Path(os.environ["TENURE_JDK"]))):
            subprocess.run([vm / "bin/java", "-Xmx24m", "-Xmn2m", f"-Xlog:gc:file={name}-plain.log",
                            f"-Xlog:gc*:file={name}.log:time,pid,tid,hostname:filecount=99,filesize=2k", *JOB],
                           check=True)
            archive = sorted(Path().glob(f"{name}.log.*"))[1]
            Path(f"{archive}.gz").write_bytes(gzip.compress(archive.read_bytes()))
            archive.unlink()
            self.lab("report", f"{name}-plain.log", "--out", f"{name}-plain.html")
            self.lab("report", f"{name}.log", "--out", f"{name}.html")
            self.assertEqual(self.page_data(f"{name}.html")["run"]["all"],
                             self.page_data(f"{name}-plain.html")["run"]["all"])

    def test_json_lines_give_the_figures_of_the_text_and_sites_name_their_line(self) -> None:
        subprocess.run([HOME / "bin/tenure", "-Xmx24m", "-Xmn4m", "-XX:MaxTenuringThreshold=3",
                        "-XX:+ProfileAllocationSites", "-Xlog:gc*,gc+age=trace:file=all.log",
                        "-Xlog:gc+json:file=json.log:none", *JOB], check=True)
        self.assertRegex(self.lab("report", "all.log", "--out", "all.html").stdout,
                         r"Most promoted: byte\[\] from Job.churn\(Job.java:\d+\)")
        self.lab("report", "json.log", "--out", "json.html")
        text, lines = (self.page_data(f"{name}.html")["run"] for name in ("all", "json"))
        self.assertEqual((lines["all"]["count"], lines["ages"]), (text["all"]["count"], text["ages"]))
        self.assertAlmostEqual(lines["all"]["longest"], text["all"]["longest"], places=5)
        self.assertAlmostEqual(lines["peakUsed"], text["peakUsed"], delta=2 ** 20)

    def test_dockers_own_file_gives_the_figures_of_the_lines_in_it(self) -> None:
        plain = HERE / "logs/g1-17.log"
        records = (json.dumps({"log": line, "stream": "stdout"}) for line in plain.read_text().splitlines(True))
        Path("docker.log").write_text("\n".join(records).replace(">", "\\u003e"))
        self.assertEqual(self.lab("report", "docker.log").stdout, self.lab("report", str(plain)).stdout)

    def test_file_without_collections_gets_a_message_and_no_page(self) -> None:
        for contents in (b"", b"hello\n", b"[0.002s][info][gc] Using G1\n", bytes(range(256)) * 1000):
            Path("gc.log").write_bytes(contents)
            self.assertIn("has no collections", self.lab("report", "gc.log", "--out", "gc.html", code=1).stderr)
        self.assertEqual(os.listdir(), ["gc.log"])
        self.assertIn("No such file", self.lab("report", "none.log", code=1).stderr)

    def test_page_is_not_overwritten_unasked(self) -> None:
        command = ("report", str(HERE / "logs/tenure.log"), "--out", "gc.html")
        Path("gc.html").write_text("mine")
        self.assertIn("--force", self.lab(*command, code=1).stderr)
        self.assertEqual(Path("gc.html").read_text(), "mine")
        self.lab(*command, "--force")
        self.assertIn("Chart.js Contributors", Path("gc.html").read_text("utf-8"))

    def test_missing_chart_library_is_named(self) -> None:
        result = self.lab("sweep", "--out", "out", "--", *JOB, code=1, TENURE_CHART_JS="absent.js")
        self.assertIn("libjs-chart.js", result.stderr)
        self.assertEqual(os.listdir(), [])

    def test_long_log_gives_a_small_page_that_keeps_its_worst_pause(self) -> None:
        write_long_log("gc.log", 100_000)
        self.assertIn("100,000 pauses", self.lab("report", "gc.log", "--out", "gc.html").stdout)
        self.assertLess(Path("gc.html").stat().st_size, 500_000)
        self.assertEqual(self.page_data("gc.html")["run"]["pauses"]["full"], [[33_334, 0.9]])


class PageTest(LabCase):
    RUN_CHARTS = ("Heap over time", "Pauses", "Pause percentiles", "Minimum mutator utilisation")

    def open_page(self, path: str, charts: tuple[str, ...]) -> Any:
        """Returns the cards that Chromium shows, once the page has passed the checks that hold for every page."""
        page = Path(path)
        page.write_text(f"{page.read_text('utf-8')}<script>{(HERE / 'probe.js').read_text()}</script>", "utf-8")
        with tempfile.TemporaryDirectory() as profile:
            browser = subprocess.run(
                ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update", "--enable-logging=stderr",
                 *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={profile}",
                 "--window-size=1200,900", "--dump-dom", page.resolve().as_uri()],
                capture_output=True, text=True, check=True)
        self.assertNotIn(":CONSOLE", browser.stderr)
        shown = json.loads(html.unescape(re.findall(r"<title>(.*?)</title>", browser.stdout)[0]))
        cards = shown.pop("cards")
        self.assertEqual(shown, {"state": "drawn", "injected": 0, "requests": 0, "overflows": False})
        for title in charts:
            self.assertGreater(cards[title]["paintedShare"], 0.01, title)
            self.assertTrue(any(cards[title]["series"].values()), title)
        for card in cards.values():
            self.assertNotRegex(card["text"], "NaN|undefined|null|Infinity")
        return cards

    def test_page_of_a_log_shows_its_charts_and_keeps_names_as_text(self) -> None:
        write_log_with_markup("<b>.log")
        self.lab("report", "<b>.log", "--out", "gc.html")
        cards = self.open_page("gc.html", (*self.RUN_CHARTS, "Survival by age"))
        self.assertEqual(sum(map(len, cards["Pauses"]["series"].values())), 12)
        for title in ("Summary", "Allocation sites", "Dead variables"):
            self.assertIn(MARKUP, cards[title]["text"])

    def test_page_of_a_log_without_times_says_what_it_lacks(self) -> None:
        Path("gc.log").write_text("GC(0) Pause Young (Allocation Failure) 9M->1M(20M) 1.000ms\n")
        self.lab("report", "gc.log", "--out", "gc.html")
        self.assertIn("uptime", self.open_page("gc.html", self.RUN_CHARTS[:3])[self.RUN_CHARTS[3]]["text"])

    def test_page_of_a_million_pauses_opens(self) -> None:
        write_long_log("gc.log", 1_000_000)
        self.lab("report", "gc.log", "--out", "gc.html")
        self.assertIn("1,000,000 pauses", self.open_page("gc.html", self.RUN_CHARTS)["Summary"]["text"])

    def test_page_of_a_sweep_shows_intervals_and_failures(self) -> None:
        self.lab("sweep", "--vary", "Xmx=3m,24m,48m", "--vary", f"Dnote={MARKUP}", "--out", "out", "--", *JOB, MARKUP)
        cards = self.open_page("out/report.html", ("Time against heap size", *self.RUN_CHARTS))
        series = cards["Time against heap size"]["series"]
        failed, *succeeded = series[f"Dnote={MARKUP}"]
        self.assertEqual((failed["y"], series["Failed"][0]["note"]), (None, "3 out of memory"))
        self.assertEqual([point["low"] < point["y"] < point["high"] for point in succeeded], [True, True])
        self.assertIn("OutOfMemoryError", cards["Failed runs"]["text"])
        self.assertIn("-Xmx48m", re.findall(r"Run \d+: .*", cards["Inside one run"]["text"])[0])

    def test_page_of_a_sweep_without_heaps_compares_the_settings(self) -> None:
        self.lab("sweep", "--vary", "Dmode=talk,churn,throw", "--runs", "1", "--out", "out", "--", *JOB)
        self.open_page("out/report.html", ("Time", "Peak memory"))


if __name__ == "__main__":
    unittest.main()
