"""Fetches the pinned jars with Maven, from whichever repository Maven is set up to use."""
import shutil
from pathlib import Path
from typing import Iterable

from .cache import CACHE, ROOT, run_tool
from .errors import note

_FOLDER = CACHE / "jars"
_COPY_GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"
_FIELDS = ("groupId", "artifactId", "version", "classifier")
_POM = """<project>
<modelVersion>4.0.0</modelVersion><groupId>tenure</groupId><artifactId>bench</artifactId><version>1</version>
<build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
<configuration><artifactItems>{items}</artifactItems></configuration>
</plugin></plugins></build></project>
"""


def path(coordinates: str) -> Path:
    return _FOLDER / ("-".join(coordinates.split(":")[1:]) + ".jar")


def class_path(jars: Iterable[str]) -> list[str]:
    return [str(path(jar)) for jar in jars if jar.count(":") == 2]


def input_options(jars: Iterable[str]) -> list[str]:
    """Name each jar that is data, not code, in a property: jar.ARTIFACT-CLASSIFIER."""
    return [f"-Djar.{'-'.join(jar.split(':')[1::2])}={path(jar)}" for jar in jars if jar.count(":") == 3]


def _item(coordinates: str) -> str:
    fields = "".join(f"<{tag}>{value}</{tag}>" for tag, value in zip(_FIELDS, coordinates.split(":")))
    return f"<artifactItem>{fields}</artifactItem>"


def fetch(jars: Iterable[str]) -> None:
    missing = [jar for jar in jars if not path(jar).exists()]
    if missing:
        if not shutil.which("mvn"):
            run_tool(ROOT / "scripts/setup", "test")
        note(f"fetching {len(missing)} jars with Maven into {_FOLDER}")
        pom = CACHE / "pom.xml"
        pom.write_text(_POM.format(items="".join(map(_item, missing))))
        run_tool("mvn", "--batch-mode", "--quiet", "--file", pom, f"-DoutputDirectory={_FOLDER}", _COPY_GOAL)
