"""The concurrency bugs of bench/stress, and how to run each one and its repair."""
import functools
from dataclasses import dataclass
from pathlib import Path

from . import jars
from .cache import BENCH, CACHE, digest, locked, made_once, run_tool
from .vms import jdk_17


@dataclass(frozen=True)
class Bug:
    main_class: str
    jars: tuple[str, ...] = ()
    repaired_jars: tuple[str, ...] = ()  # if there are none, the driver has the repair
    races_on_plain_fields: bool = False
    title: str = ""

    @property
    def name(self) -> str:
        return self.title or self.main_class.split(".")[1]

    def class_path(self, repaired: bool = False) -> list[str]:
        return [f"{classes()}/", *jars.class_path(self.repaired_jars if repaired and self.repaired_jars else self.jars)]

    def arguments(self, repaired: bool = False) -> list[str]:
        path = ["-cp", ":".join(self.class_path(repaired))]
        if self.main_class.startswith("junit."):
            return [*path, f"-Drepaired={repaired}", "org.junit.platform.console.ConsoleLauncher", "execute",
                    "--select-class", self.main_class]
        return [*path, self.main_class, *(["repaired"] if repaired else [])]


def _pool(version: str) -> tuple[str, ...]:
    return (f"commons-pool:commons-pool:{version}",)


def _dbcp(version: str, pool_version: str) -> tuple[str, ...]:
    return (f"commons-dbcp:commons-dbcp:{version}", *_pool(pool_version), "commons-collections:commons-collections:2.1")


def _log4j(version: str) -> tuple[str, ...]:
    return (f"log4j:log4j:{version}",)


BUGS = (
    Bug("published.Pool146", _pool("1.5"), _pool("1.6")),
    Bug("published.Pool147", _pool("1.5"), _pool("1.6")),
    Bug("published.Pool149", _pool("1.5"), _pool("1.6")),
    Bug("published.Pool162", _pool("1.5"), _pool("1.6")),
    Bug("published.Pool184", _pool("1.5.4"), _pool("1.6")),
    Bug("published.Dbcp65", _dbcp("1.2", "1.2"), _dbcp("1.4", "1.6")),
    Bug("published.Dbcp270", _dbcp("1.2", "1.4"), _dbcp("1.4", "1.6")),
    Bug("published.Log4j38137", _log4j("1.2.13"), _log4j("1.2.17")),
    Bug("published.Log4j41214", _log4j("1.2.13")),
    Bug("published.Log4j44032", _log4j("1.2.15"), _log4j("1.2.17"), races_on_plain_fields=True),
    Bug("published.JcTools319", ("org.jctools:jctools-core:3.1.0",), ("org.jctools:jctools-core:4.0.7",)),
    Bug("textbook.LostUpdate"),
    Bug("textbook.CheckThenAct"),
    Bug("textbook.SharedList", races_on_plain_fields=True),
    Bug("textbook.EarlyPublication", races_on_plain_fields=True),
    Bug("textbook.MonitorOrder"),
    Bug("textbook.Philosophers"),
    Bug("textbook.InitializerCycle"),
    Bug("textbook.LostWakeUp"),
    Bug("textbook.WaitWithoutLoop"),
    Bug("textbook.NotifyOne"),
    Bug("textbook.AbaStack"),
    Bug("textbook.WeakTwice"),
)
JUNIT_BUGS = tuple(
    Bug("junit.CounterTest", (f"org.junit.platform:junit-platform-console-standalone:{version}",), title=title)
    for title, version in (("JUnit5", "1.14.5"), ("JUnit6", "6.1.3")))


@functools.cache
def classes() -> Path:
    """Return the folder of the drivers' classes, which is named for their sources."""
    sources = sorted(BENCH.glob("stress/*/*.java"))
    bugs = (*BUGS, *JUNIT_BUGS)
    with locked():
        jars.fetch(sorted({jar for bug in bugs for jar in bug.jars + bug.repaired_jars}))

    def compile_into(folder: Path) -> None:
        run_tool(jdk_17() / "bin/javac", "-Xlint:all,-path,-classfile", "-Werror", "-d", folder,
                 "-cp", ":".join(jars.class_path(jar for bug in bugs for jar in bug.jars)), *sources)

    name = digest([(source.name, source.read_bytes()) for source in sources])
    return made_once(CACHE / "stress" / name, "compiling the bugs' drivers", compile_into)
