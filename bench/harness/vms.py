"""Finds, installs or builds the VMs."""
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from .cache import CACHE, ROOT, locked, run_tool
from .errors import HarnessError, note

_INSTALLED = Path("/usr/lib/jvm")
_CONDA_JDK_25 = "openjdk=25.0.2"
NAMES = ("tenure", "17", "25")


@dataclass(frozen=True)
class Vm:
    name: str
    launcher: Path
    library_release: int
    is_peer: bool = True
    options: tuple[str, ...] = ()

    def variant(self, suffix: str, *options: str) -> Vm:
        return replace(self, name=self.name + suffix, options=self.options + options)


def _first_jdk(release: int, homes: list[Path]) -> Path | None:
    for home in homes:
        if (home / "bin/javac").exists() and (home / "release").exists():
            if re.search(rf'^JAVA_VERSION="{release}\b', (home / "release").read_text(), re.MULTILINE):
                return home.resolve()
    return None


def jdk_17() -> Path:
    """Search in the order of scripts/jdk.cmake, so that both sides run on the same class library."""
    named = [Path(os.environ["JAVA_HOME"])] if "JAVA_HOME" in os.environ else []
    home = _first_jdk(17, [_INSTALLED / "java-17-openjdk-amd64", *named, *sorted(_INSTALLED.glob("*"))])
    if home is None:
        raise HarnessError(f"no JDK 17 is in {_INSTALLED} or JAVA_HOME; install openjdk-17-jdk-headless")
    return home


def _jdk_25() -> Path:
    home = _first_jdk(25, sorted(_INSTALLED.glob("temurin-25*")))
    if home is None:
        prefix = CACHE / re.sub(r"\W", "-", _CONDA_JDK_25)
        home = prefix / "lib/jvm"
        with locked():
            if not home.exists():
                note(f"installing conda-forge's {_CONDA_JDK_25} into {prefix}")
                run_tool("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels",
                         "--channel", "conda-forge", _CONDA_JDK_25)
    return home


def hotspot(release: int) -> Vm:
    return Vm(f"hotspot{release}", (jdk_17() if release == 17 else _jdk_25()) / "bin/java", release)


def tenure(launcher: Path | None, options: tuple[str, ...]) -> Vm:
    """Return the VM under test: the given launcher, or this checkout's, brought up to date."""
    if launcher is None:
        note("building Tenure")
        run_tool(ROOT / "scripts/build")
        launcher = ROOT / "build/home/bin/tenure"
    if not (launcher.is_file() and os.access(launcher, os.X_OK)):
        raise HarnessError(f"{launcher} is not an executable file")
    return Vm("tenure", launcher.absolute(), 17, is_peer=False, options=options)
