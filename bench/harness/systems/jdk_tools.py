"""Takes one module through the JDK's tools."""
import hashlib
import shutil
from pathlib import Path

from .job import Job, result
from .job import run as run_command

_KEYS = "-keystore keys.p12 -storepass secret"
_STEPS = (  # a command, and whether its output is the same on every run
    ("javac -d classes source/module-info.java source/greeter/Greeter.java", True),
    ("jar --create --file greeter.jar --main-class greeter.Greeter -C classes .", True),
    ("java -p greeter.jar -m greeter", True),
    ("javap -c -p classes/greeter/Greeter.class", True),
    ("jdeps -summary greeter.jar", True),
    ("jdeprscan greeter.jar", True),
    ("serialver -classpath classes greeter.Greeter", True),
    ("javadoc -quiet -notimestamp -d pages source/module-info.java source/greeter/Greeter.java", True),
    ("jmod create --class-path classes greeter.jmod", True),
    ("jmod describe greeter.jmod", True),
    ("jlink -p greeter.jmod --add-modules greeter --output image", True),
    ("jimage list --include /greeter/** image/lib/modules", True),
    (f"keytool -genkeypair -alias me -keyalg EC -dname CN=me {_KEYS}", False),
    (f"jarsigner {_KEYS} greeter.jar me", False),
    (f"jarsigner -verify -strict {_KEYS} greeter.jar", False),
)
_SNIPPETS = """
int twice(int x) { return 2 * x; }
record Point(int x, int y) {}
System.out.println(new Point(twice(2), 5))
int twice(int x) { return x + x + 1; }
System.out.println(twice(2))
/exit
"""


def run(job: Job) -> None:
    shutil.copytree(job.files, "source")
    for command, is_repeatable in _STEPS:
        tool, *arguments = command.split()
        printed = run_command(job.tool(tool), *arguments)
        if is_repeatable:
            result(tool, printed.split())
    result("page", hashlib.sha256(Path("pages/greeter/greeter/Greeter.html").read_bytes()).hexdigest())
    result("jshell", run_command(job.tool("jshell"), "-J-Djava.util.prefs.userRoot=.", "-", stdin=_SNIPPETS).split())
