"""The catalogue: every workload, the jars that it needs and its sizes."""
from dataclasses import dataclass
from typing import NamedTuple

from .errors import HarnessError


class Scales(NamedTuple):
    """The argument of the main class for each length of run. Its source file gives the unit."""

    test: int
    interpreted: int
    default: int
    long_factor: int = 10  # for ten times the time; more than 10 where warm-up is much of a default run


@dataclass(frozen=True)
class Workload:
    name: str
    main_class: str
    scales: Scales
    jars: tuple[str, ...] = ()  # Maven's group:artifact:version[:classifier]; one with a classifier is input
    test_options: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()  # programs that it starts in a benchmark run

    @property
    def group(self) -> str:
        return self.main_class.partition(".")[0]

    @property
    def takes_turns(self) -> bool:
        """Whether all VMs are started together, and then run one at a time: see corners.Corner."""
        return self.group == "corners"

    @property
    def is_system(self) -> bool:
        """A system is run by harness.systems, on the folder of bench/systems that main_class ends in. Its jars bring
        their dependencies."""
        return self.group in ("systems", "servers")


def _jars(group: str, version: str, *artifacts: str) -> tuple[str, ...]:
    return tuple(f"{group}:{artifact}:{version}" for artifact in artifacts)


_LANG = "org.apache.commons:commons-lang3:3.22.0"
_CODEC = "commons-codec:commons-codec:1.23.0"
_COMPRESS = ("org.apache.commons:commons-compress:1.28.0", "commons-io:commons-io:2.22.0", _CODEC, _LANG)
_MATH = "org.apache.commons:commons-math3:3.6.1"

_CORNERS = ("deep-traces", "deep-throws", "stack-walker", "class-churn", "interning", "identity-hashes",
            "weak-references", "heap-dump", "thread-start", "wait-notify", "parking", "volatile-stores", "thread-dump",
            "file-streams", "file-lines", "sockets", "heap-buffers", "direct-buffers", "direct-allocation",
            "array-views", "serialization", "regex", "formatting", "char-loops", "decimals", "bit-counts", "rounding",
            "short-copies", "short-checksums", "matrices", "reflective-getters", "reflective-fields", "member-lookups",
            "handle-getters", "jni-arrays", "jni-upcalls", "aes-gcm", "hmac", "rsa", "ecdsa", "monitor-contention",
            "local-formatting", "searches", "long-hashes", "sorted-words", "printing", "timestamps", "double-digits",
            "adler-checksums", "remainders", "enum-values", "chacha-poly", "sha3", "hex-digits", "utf16-text",
            "char-arrays", "legacy-dates", "record-texts", "float-ranges", "futures")

WORKLOADS = (
    Workload("javac", "apps.Javac", Scales(2, 8, 200, 19), (_LANG, _LANG + ":sources")),
    Workload("h2", "apps.H2", Scales(4, 32, 300, 13), ("com.h2database:h2:2.6.260",)),
    Workload("lucene", "apps.Lucene", Scales(2, 8, 150, 24),
             _jars("org.apache.lucene", "9.12.3", "lucene-core", "lucene-analysis-common", "lucene-queryparser")),
    Workload("jackson", "apps.Jackson", Scales(8, 64, 1000, 16),
             _jars("tools.jackson.core", "3.3.1", "jackson-core", "jackson-databind")
             + ("com.fasterxml.jackson.core:jackson-annotations:2.23",)),
    Workload("tomcat", "apps.Tomcat", Scales(10, 2, 5),
             _jars("org.apache.tomcat.embed", "11.0.30", "tomcat-embed-core")
             + _jars("org.apache.tomcat", "11.0.30", "tomcat-annotations-api"),
             test_options=("-Dwrk=false",), tools=("wrk",)),
    Workload("rhino", "apps.Rhino", Scales(12, 128, 1000, 28), ("org.mozilla:rhino:1.9.3",)),
    Workload("xalan", "apps.Xalan", Scales(4, 56, 700, 13), _jars("xalan", "2.7.3", "xalan", "serializer")),
    Workload("antlr", "apps.Antlr", Scales(4, 72, 1000, 11),
             _jars("org.antlr", "4.13.2", "antlr4", "antlr4-runtime")
             + ("org.antlr:antlr-runtime:3.5.3", "org.antlr:ST4:4.3.4")),
    Workload("compress", "apps.Compress", Scales(2, 6, 240, 13), (*_COMPRESS, "org.tukaani:xz:1.13")),
    Workload("pdfbox", "apps.PdfBox", Scales(2, 24, 500, 17),
             _jars("org.apache.pdfbox", "3.0.8", "pdfbox", "pdfbox-io", "fontbox")
             + ("commons-logging:commons-logging:1.4.0",)),
    Workload("clojure", "apps.Clojure", Scales(4, 20, 1000, 35),
             ("org.clojure:clojure:1.12.8", "org.clojure:spec.alpha:0.6.249", "org.clojure:core.specs.alpha:0.5.81")),
    Workload("groovy", "apps.Groovy", Scales(4, 16, 1600, 80), ("org.apache.groovy:groovy:6.0.2",)),
    Workload("math", "apps.CommonsMath", Scales(8, 108, 2400, 24), (_MATH,)),
    Workload("caffeine", "apps.Caffeine", Scales(8, 56, 2000, 19),
             ("com.github.ben-manes.caffeine:caffeine:3.3.1", "com.google.guava:guava:33.8.0-jre",
              "com.google.guava:failureaccess:1.0.3")),
    Workload("netty", "apps.Netty", Scales(4, 60, 800, 25),
             _jars("io.netty", "4.2.22.Final", "netty-common", "netty-buffer", "netty-resolver", "netty-transport",
                   "netty-codec-base", "netty-codec-compression", "netty-codec-http", "netty-handler")),
    Workload("jgit", "apps.JGit", Scales(2, 2, 40, 16),
             ("org.eclipse.jgit:org.eclipse.jgit:7.8.1.202611041320-r", "com.googlecode.javaewah:JavaEWAH:1.3.1",
              *_jars("org.slf4j", "2.0.20", "slf4j-api", "slf4j-nop"), _CODEC)),
    Workload("poi", "apps.Poi", Scales(2, 2, 60, 25),
             (*_jars("org.apache.poi", "6.0.1", "poi", "poi-ooxml", "poi-ooxml-lite"),
              "org.apache.xmlbeans:xmlbeans:5.4.1", "org.apache.logging.log4j:log4j-api:2.26.1",
              "org.apache.commons:commons-collections4:4.6.0", *_COMPRESS, _MATH)),
    Workload("zxing", "apps.ZXing", Scales(5, 8, 500, 13), ("com.google.zxing:core:3.6.0",)),
    Workload("bouncy-castle", "apps.BouncyCastle", Scales(2, 4, 600, 15),
             ("org.bouncycastle:bcprov-jdk18on:1.87",)),
    Workload("sat4j", "apps.Sat4j", Scales(4, 6, 160, 11), ("org.ow2.sat4j:org.ow2.sat4j.core:2.3.6",)),

    Workload("static-calls", "kernels.StaticCalls", Scales(4, 90, 13000)),
    Workload("virtual-calls", "kernels.VirtualCalls", Scales(4, 110, 4600)),
    Workload("interface-calls", "kernels.InterfaceCalls", Scales(4, 110, 3700)),
    Workload("lambdas", "kernels.Lambdas", Scales(4, 90, 64000)),
    Workload("arrays", "kernels.ArrayLoops", Scales(4, 220, 16000)),
    Workload("allocation", "kernels.Allocation", Scales(4, 85, 7000)),
    Workload("strings", "kernels.Strings", Scales(4, 45, 10000)),
    Workload("exceptions", "kernels.Exceptions", Scales(4, 110, 3200)),
    Workload("reflection", "kernels.Reflection", Scales(4, 55, 16000)),
    Workload("handles", "kernels.Handles", Scales(4, 55, 120000)),
    Workload("jni", "kernels.Jni", Scales(4, 500, 2500)),
    Workload("locks", "kernels.Locks", Scales(4, 60, 15000)),
    Workload("contended-locks", "kernels.ContendedLocks", Scales(1, 16, 640)),
    Workload("collections", "kernels.Containers", Scales(4, 80, 8000)),
    Workload("streams", "kernels.Streams", Scales(4, 125, 14000)),
    Workload("floating-point", "kernels.FloatingPoint", Scales(4, 300, 14000)),
    Workload("crypto", "kernels.Crypto", Scales(2, 3, 8000)),

    Workload("trees", "heap.Trees", Scales(1, 2, 64)),
    Workload("lru-cache", "heap.LruCache", Scales(1, 4, 64)),
    Workload("scattered-stores", "heap.ScatteredStores", Scales(1, 4, 40)),
    Workload("deep-stacks", "heap.DeepStacks", Scales(1, 8, 40)),
    Workload("big-buffers", "heap.BigBuffers", Scales(2, 16, 64)),
    Workload("weak-maps", "heap.WeakMaps", Scales(1, 4, 48)),
    Workload("long-list", "heap.LongList", Scales(1, 8, 64)),

    Workload("hello", "startup.Hello", Scales(1, 1, 1)),
    Workload("modern", "startup.Modern", Scales(20, 20, 20)),
    Workload("file-tool", "startup.FileTool", Scales(20, 20, 20)),
    Workload("javac-one-file", "startup.OneFile", Scales(1, 1, 1)),
    Workload("idle-threads", "startup.IdleThreads", Scales(20, 2000, 2000)),

    *(Workload(name, "corners.Corner", Scales(10, 100, 100)) for name in _CORNERS),

    Workload("maven", "systems.spring", Scales(1, 1, 1)),
    Workload("kafka", "systems.kafka", Scales(1000, 100, 1000),
             ("org.apache.kafka:kafka_2.13:4.4.0", *_jars("org.slf4j", "2.0.20", "slf4j-api", "slf4j-simple"))),
    Workload("spark", "systems.spark", Scales(100, 100, 2000), ("org.apache.spark:spark-sql_2.12:3.5.10",)),
    Workload("kotlin", "systems.kotlin", Scales(1, 1, 20), ("org.jetbrains.kotlin:kotlin-compiler:2.5.0",)),
    Workload("scala", "systems.scala", Scales(1, 1, 40), ("org.scala-lang:scala3-compiler_3:3.10.1",)),
    Workload("groovyc", "systems.groovyc", Scales(1, 1, 40), ("org.apache.groovy:groovy:6.0.2",)),
    Workload("jdk-tools", "systems.jdk-tools", Scales(1, 1, 1)),
    Workload("jmh", "systems.jmh", Scales(1, 1, 1),
             _jars("org.openjdk.jmh", "1.37", "jmh-core", "jmh-generator-annprocess")),
    Workload("native-libraries", "systems.native-libraries", Scales(2, 10, 100),
             ("net.java.dev.jna:jna:5.19.1", "org.xerial:sqlite-jdbc:3.55.0.0", "com.github.luben:zstd-jni:1.6.0-3",
              "io.netty:netty-transport-native-epoll:4.2.22.Final:linux-x86_64")),
    Workload("java2d", "systems.java2d", Scales(1, 10, 100)),
    Workload("spring", "servers.spring", Scales(0, 5, 20), tools=("wrk",)),
)

GROUPS = tuple(dict.fromkeys(workload.group for workload in WORKLOADS))


def find(name: str) -> Workload:
    for workload in WORKLOADS:
        if workload.name == name:
            return workload
    raise HarnessError(f"no workload is called '{name}'; bench/run --list names them")
