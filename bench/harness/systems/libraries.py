"""Libraries that lean on the VM: through its options, native code or both."""
import json
from pathlib import Path

from .job import Job, relay_results, result, run


def jmh(job: Job) -> None:
    """JMH's annotation processor, its forked VMs and its allocation profiler. The scale is iterations."""
    run(job.tool("javac"), "-cp", f"{job.jars}/*", "-d", "out", job.files / "Joining.java")
    run(job.tool("java"), "-cp", f"out:{job.jars}/*", "-Djmh.ignoreLock=true", "org.openjdk.jmh.Main", "-foe", "true",
        "-f", 1, "-wi", 1, "-w", "200ms", "-i", job.scale, "-r", "200ms", "-prof", "gc", "-rf", "json")
    for row in json.loads(Path("jmh-result.json").read_text()):
        allocated = row["secondaryMetrics"]["gc.alloc.rate.norm"]["score"]
        result(row["benchmark"], f"runs {row['primaryMetric']['score'] > 0}, allocates {allocated >= 16}")


def native(job: Job) -> None:
    relay_results(run(*job.java("-Djava.io.tmpdir=.", "-Djna.tmpdir=.", "NativeLibraries", job.scale)))


def java2d(job: Job) -> None:
    relay_results(run(*job.java("-Djava.awt.headless=true", "-Duser.home=.", "Drawing", job.scale)))
