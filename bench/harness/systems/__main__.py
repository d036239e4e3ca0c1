"""Runs one system in the current folder. Arguments: its name, the scale, and the folders of its files and jars."""
import os
import sys
from contextlib import ExitStack
from pathlib import Path

from ..errors import exit_with
from . import jdk_tools, kafka, languages, libraries, spark, spring
from .job import Job

_SYSTEMS = {
    "maven": spring.verify, "spring": spring.serve, "kafka": kafka.run, "spark": spark.run,
    "kotlin": languages.kotlin, "scala": languages.scala, "groovyc": languages.groovy, "jdk-tools": jdk_tools.run,
    "jmh": libraries.jmh, "native-libraries": libraries.native, "java2d": libraries.java2d,
}


def main() -> int:
    name, scale, files, jars = sys.argv[1:]
    with ExitStack() as servers:
        _SYSTEMS[name](Job(Path(os.environ["JAVA_HOME"]), int(scale), Path(files), Path(jars), servers))
    return 0


exit_with(main)
