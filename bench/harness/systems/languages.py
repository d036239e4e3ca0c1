"""Other languages' compilers. Each compiles as many copies of a program as the scale says, and then it is run."""
import hashlib
from pathlib import Path

from .job import Job, result, run


def _compile_and_run(job: Job, source: str, main_class: str, *compiler: str) -> None:
    text = (job.files / source).read_text()
    copies = [Path(f"copy{number}", source) for number in range(job.scale)]
    for copy in copies:
        copy.parent.mkdir()
        copy.write_text(f"package {copy.parent}\n{text}")
    Path("out").mkdir()
    run(*job.java(*compiler, "-d", "out", *copies))
    classes = sorted(Path("out").rglob("*.class"))
    result("classes", len(classes))
    result("bytes", hashlib.sha256(b"".join(file.read_bytes() for file in classes)).hexdigest())
    for line in run(job.tool("java"), "-cp", f"out:{job.jars}/*", f"copy0.{main_class}").splitlines():
        result("printed", line)


def kotlin(job: Job) -> None:
    library, = job.jars.glob("kotlin-stdlib-2*.jar")
    _compile_and_run(job, "Calculator.kt", "CalculatorKt", "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib",
                     "-no-reflect", "-cp", str(library))


def scala(job: Job) -> None:
    _compile_and_run(job, "Calculator.scala", "Calculator", "dotty.tools.dotc.Main", "-usejavacp")


def groovy(job: Job) -> None:
    _compile_and_run(job, "Calculator.groovy", "Calculator", "org.codehaus.groovy.tools.FileSystemCompiler")
