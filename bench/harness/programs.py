"""Builds the workloads and gives the command line of each."""
import functools
import shutil
from collections.abc import Iterable
from pathlib import Path

from . import jars
from .cache import BENCH, CACHE, digest, made_once, run_tool
from .measure import SYSTEM
from .vms import jdk_17
from .workloads import WORKLOADS, Workload

GROUPS = tuple(dict.fromkeys(workload.group for workload in WORKLOADS if not workload.is_system))
_IMPORTED_GROUPS = {"soak": ("apps",)}  # besides support, which every group imports


def _jars_of(groups: tuple[str, ...]) -> list[str]:
    return sorted({jar for workload in WORKLOADS if workload.group in groups for jar in workload.jars})


_JARS = _jars_of(GROUPS)


def _javac(folder: Path, class_path: str, sources: Iterable[Path]) -> None:
    # The excluded warnings are about the libraries: their manifests, and annotations that they do not ship.
    run_tool(jdk_17() / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-Xlint:all,-path,-classfile", "-Werror",
             "-proc:none", "-d", folder, "-cp", class_path, *sources)


def _all_of(libraries: Path) -> str:
    return ":".join(map(str, libraries.glob("*.jar"))) or str(libraries)


def _compile_workloads(folder: Path, libraries: list[str], sources: list[Path]) -> None:
    jdk = jdk_17()
    jars.fetch(libraries)
    shutil.copytree(BENCH / "inputs", folder)
    _javac(folder, ":".join([str(folder), *jars.class_path(libraries)]), sources)
    run_tool("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", f"-I{jdk}/include",
             f"-I{jdk}/include/linux", "-o", folder / "libjni_kernel.so", BENCH / "native/jni_kernel.c")
    run_tool("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-o", folder / "meter", BENCH / "native/meter.c")


def _folder_for(libraries: object, sources: Iterable[Path]) -> Path:
    """The folder is named for its sources, so it is never stale."""
    return CACHE / "classes" / digest(libraries, [(source.name, source.read_bytes()) for source in sources])


@functools.cache
def prepare(group: str) -> Path:
    """Return the folder of a group's classes, inputs and native code. Recorded figures are keyed by its name, so
    they outlast an edit to another group."""
    groups = (group, "support", *_IMPORTED_GROUPS.get(group, ()))
    libraries = _jars_of(groups)
    sources = sorted(source for name in groups for source in BENCH.glob(f"java/{name}/*.java"))
    others = sorted([*BENCH.glob("native/*"), *BENCH.glob("inputs/*")])
    return made_once(_folder_for(libraries, sources + others), f"compiling the group {group}",
                     lambda folder: _compile_workloads(folder, libraries, sources))


def meter_for(workload: Workload) -> Path | None:
    """Return the program that must start a workload which is too small to be measured from Python."""
    return prepare(workload.group) / "meter" if workload.group == "startup" else None


def compile_against(libraries: Path, *sources: Path) -> Path:
    """Return the folder of the classes of a program that has a folder of jars to itself."""
    return made_once(_folder_for(libraries, sources), f"compiling {sources[0].name}",
                     lambda folder: _javac(folder, _all_of(libraries), sources))


def _prepare_system(workload: Workload) -> tuple[Path, Path]:
    """Return the folders of a system's files and of its jars. Maven's first build fetches what later ones need."""
    libraries = jars.with_dependencies(*workload.jars)
    source = BENCH / "systems" / workload.main_class.partition(".")[2]

    def build(folder: Path) -> None:
        shutil.copytree(source, folder)
        if (folder / "pom.xml").exists():
            jars.run_maven(folder, "verify")
        elif programs := sorted(folder.rglob("*.java")):
            _javac(folder, _all_of(libraries), programs)

    files = sorted(path for path in source.rglob("*") if path.is_file())
    return made_once(_folder_for(libraries, files), f"building {source}", build), libraries


def arguments(workload: Workload, scale: int, options: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Return what follows the launcher's name, the same for every VM."""
    if workload.is_system:
        return (*options, SYSTEM, workload.name, str(scale), *map(str, _prepare_system(workload)))
    folder = prepare(workload.group)
    return (*options, f"-Dworkload={workload.name}", f"-Djava.library.path={folder}",
            *jars.input_options(workload.jars), "-cp", ":".join([str(folder), *jars.class_path(workload.jars)]),
            workload.main_class, str(scale))
