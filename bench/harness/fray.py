"""Installs Fray, which runs a program many times in one instrumented JDK 25."""
import functools
import zipfile
from pathlib import Path

from . import jars
from .bugs import Bug
from .cache import BENCH, CACHE, digest, locked, made_once, run_tool
from .vms import hotspot

_VERSION = "0.9.2"
_JVMTI = f"org.pastalab.fray:fray-jvmti-linux-x8664:{_VERSION}"
_AGENT = f"org.pastalab.fray.instrumentation:fray-instrumentation-agent:{_VERSION}"
_PLUGIN = f"org.pastalab.fray.instrumentation:fray-instrumentation-jdk:{_VERSION}"
_INSTRUMENTATION = (
    f"org.pastalab.fray.instrumentation:fray-instrumentation-base:{_VERSION}",
    f"org.pastalab.fray:fray-runtime:{_VERSION}",
    *(f"org.ow2.asm:asm{part}:9.9" for part in ("", "-analysis", "-commons", "-tree", "-util")),
    *(f"org.jetbrains.kotlin:kotlin-{part}:2.2.21" for part in ("stdlib", "reflect")),
)
_CORE = (
    *(f"org.pastalab.fray:fray-{part}:{_VERSION}" for part in ("core", "rmi")),
    *(f"org.jetbrains.kotlinx:kotlinx-serialization-{part}-jvm:1.9.0" for part in ("core", "json")),
    *(f"com.github.ajalt.clikt:clikt{part}-jvm:5.0.3" for part in ("", "-core")),
    *(f"com.github.ajalt.mordant:mordant{part}-jvm:3.0.1" for part in ("", "-core", "-jvm-ffm")),
    "com.github.ajalt.colormath:colormath-jvm:3.6.0",
)


@functools.cache
def _home() -> Path:
    jlink = hotspot(25).launcher.with_name("jlink")
    with locked():
        jars.fetch((_JVMTI, _AGENT, _PLUGIN, *_INSTRUMENTATION, *_CORE))

    def instrument(home: Path) -> None:
        path = ":".join(jars.class_path((_PLUGIN, *_INSTRUMENTATION)))
        run_tool(jlink, f"-J-javaagent:{jars.path(_PLUGIN)}", f"-J--module-path={path}", f"-J--class-path={path}",
                 "-J--add-modules=org.pastalab.fray.instrumentation.jdk", f"--output={home}",
                 "--add-modules=java.se,jdk.unsupported", "--release-info", "add:IMPLEMENTOR=Fray",
                 "--fray-instrumentation")
        with zipfile.ZipFile(jars.path(_JVMTI)) as archive:
            archive.extract("libjvmti.so", home)

    return made_once(CACHE / "fray" / _VERSION, "instrumenting JDK 25 for Fray", instrument)


@functools.cache
def _plain_field_agent() -> Path:
    source = BENCH / "stress/PlainFieldAgent.java"
    javac = hotspot(25).launcher.with_name("javac")

    def pack(folder: Path) -> None:
        run_tool(javac, "-cp", ":".join(jars.class_path(_INSTRUMENTATION)), "-d", folder, source)
        with zipfile.ZipFile(folder / "agent.jar", "w") as archive:
            archive.writestr("META-INF/MANIFEST.MF", f"Premain-Class: {source.stem}\n")
            archive.write(folder / f"{source.stem}.class", f"{source.stem}.class")

    return made_once(CACHE / "fray" / digest(_VERSION, source.read_bytes()), "building an agent", pack) / "agent.jar"


def command(bug: Bug, seconds: int, folder: str) -> list[str]:
    """Use partial-order sampling, and switch at plain fields only where the bug needs that, since it costs time."""
    home = _home()
    agent = _plain_field_agent() if bug.races_on_plain_fields else jars.path(_AGENT)
    return [str(home / "bin/java"), f"-agentpath:{home}/libjvmti.so", f"-javaagent:{agent}",
            "-cp", ":".join(jars.class_path((*_CORE, *_INSTRUMENTATION))),
            "org.pastalab.fray.core.MainKt", "--run-config", "cli", "--clazz", bug.main_class, "--method", "main",
            "--classpath", ":".join(bug.class_path()), "--scheduler", "pos", "--timeout", str(seconds),
            "--output", folder, *(["--memory"] if bug.races_on_plain_fields else [])]
