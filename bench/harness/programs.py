"""Builds the workloads and gives the command line of each."""
import functools
import shutil
from pathlib import Path

from . import jars
from .cache import BENCH, CACHE, digest, locked, run_tool
from .errors import note
from .vms import jdk_17
from .workloads import WORKLOADS, Workload

_JARS = sorted({jar for workload in WORKLOADS for jar in workload.jars})


def _compile(folder: Path) -> None:
    jdk = jdk_17()
    shutil.copytree(BENCH / "inputs", folder)
    # The excluded warnings are about the libraries: their manifests, and annotations that they do not ship.
    run_tool(jdk / "bin/javac", "-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-d", folder,
             "-cp", ":".join(jars.class_path(_JARS)), *sorted(BENCH.glob("java/*/*.java")))
    run_tool("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", f"-I{jdk}/include",
             f"-I{jdk}/include/linux", "-o", folder / "libjni_kernel.so", BENCH / "native/jni_kernel.c")


@functools.cache
def prepare() -> Path:
    """Return the folder of classes, inputs and native code. It is named for its sources, so it is never stale."""
    sources = sorted([*BENCH.glob("java/*/*.java"), *BENCH.glob("native/*"), *BENCH.glob("inputs/*")])
    folder = CACHE / "classes" / digest(_JARS, [(source.name, source.read_bytes()) for source in sources])
    with locked():
        jars.fetch(_JARS)
        if not folder.exists():
            note(f"compiling the workloads into {folder}")
            partial = folder.with_name("partial")
            shutil.rmtree(partial, ignore_errors=True)
            _compile(partial)
            partial.rename(folder)
    return folder


def arguments(workload: Workload, scale: int, options: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Return what follows the launcher's name, the same for every VM."""
    folder = prepare()
    return (*options, f"-Djava.library.path={folder}", *jars.input_options(workload.jars),
            "-cp", ":".join([str(folder), *jars.class_path(workload.jars)]), workload.main_class, str(scale))
