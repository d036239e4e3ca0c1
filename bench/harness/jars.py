"""Fetches the pinned jars with Maven, from whichever repository Maven is set up to use."""
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from .cache import CACHE, ROOT, digest, made_once, run_tool
from .errors import note
from .vms import jdk_17

_FOLDER = CACHE / "jars"
_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0"
_FIELDS = ("groupId", "artifactId", "version", "classifier")
_POM = """<project>
<modelVersion>4.0.0</modelVersion><groupId>tenure</groupId><artifactId>bench</artifactId><version>1</version>
{body}</project>
"""
_COPY = """<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.11.0</version>
<configuration><artifactItems>{items}</artifactItems></configuration>
</plugin></plugins></build>
"""


def path(coordinates: str) -> Path:
    return _FOLDER / ("-".join(coordinates.split(":")[1:]) + ".jar")


def class_path(jars: Iterable[str]) -> list[str]:
    return [str(path(jar)) for jar in jars if jar.count(":") == 2]


def input_options(jars: Iterable[str]) -> list[str]:
    """Name each jar that is data, not code, in a property: jar.ARTIFACT-CLASSIFIER."""
    return [f"-Djar.{'-'.join(jar.split(':')[1::2])}={path(jar)}" for jar in jars if jar.count(":") == 3]


def _elements(element: str, jars: Iterable[str]) -> str:
    fields = ("".join(f"<{tag}>{value}</{tag}>" for tag, value in zip(_FIELDS, jar.split(":"))) for jar in jars)
    return "".join(f"<{element}>{text}</{element}>" for text in fields)


def run_maven(project: Path, *arguments: str) -> None:
    """Run Maven on HotSpot, as a set-up step."""
    if not shutil.which("mvn"):
        run_tool(ROOT / "scripts/setup", "test")
    run_tool("env", f"JAVA_HOME={jdk_17()}", "MAVEN_OPTS=-XX:TieredStopAtLevel=1 " + os.environ.get("MAVEN_OPTS", ""),
             "mvn", "--batch-mode", "--quiet", "--file", project, *arguments)


def _maven(pom_body: str, goal: str, *options: str) -> None:
    pom = CACHE / "pom.xml"
    pom.write_text(_POM.format(body=pom_body))
    run_maven(pom, *options, f"{_PLUGIN}:{goal}")


def fetch(jars: Iterable[str]) -> None:
    missing = [jar for jar in jars if not path(jar).exists()]
    if missing:
        note(f"fetching {len(missing)} jars with Maven into {_FOLDER}")
        _maven(_COPY.format(items=_elements("artifactItem", missing)), "copy", f"-DoutputDirectory={_FOLDER}")


def with_dependencies(*jars: str) -> Path:
    """Return a folder that holds these jars and all that they need to run."""
    def copy(folder: Path) -> None:
        folder.mkdir(parents=True)
        if jars:
            _maven(f"<dependencies>{_elements('dependency', jars)}</dependencies>", "copy-dependencies",
                   f"-DoutputDirectory={folder}", "-DincludeScope=runtime")

    return made_once(CACHE / "libraries" / digest(jars), f"fetching {len(jars)} libraries with Maven", copy)
