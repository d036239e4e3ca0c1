"""The first inputs of tests/fuzz, made from the tests' classes, the JDK's classes, and the formats' descriptions."""
import io
import itertools
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

MAX_CLASS_BYTES = 8000
LOG_BYTES = 4000
_HASH_MULTIPLIER = 0x01000193


def classes(folder: Path) -> Iterator[bytes]:
    return (path.read_bytes() for path in sorted(folder.rglob("*.class")) if path.stat().st_size <= MAX_CLASS_BYTES)


def jars() -> Iterator[bytes]:
    for method, is_zip64, prefix in itertools.product((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), (False, True),
                                                      (b"", b"#!/bin/sh\n")):
        buffer = io.BytesIO()
        limit = zipfile.ZIP64_LIMIT
        setattr(zipfile, "ZIP64_LIMIT", 0 if is_zip64 else limit)  # the module has no other way to force the records
        with zipfile.ZipFile(buffer, "w", method) as jar:
            jar.comment = prefix
            jar.writestr("a/A.class", "contents " * 9)
            jar.writestr("B.class", "more")
        setattr(zipfile, "ZIP64_LIMIT", limit)
        yield prefix + buffer.getvalue()


def _slot(name: str, table_length: int) -> int:
    value = _HASH_MULTIPLIER
    for byte in name.encode():
        value = (value * _HASH_MULTIPLIER ^ byte) & 0xFFFFFFFF
    return (value & 0x7FFFFFFF) % table_length


def images() -> Iterator[bytes]:
    """A lib/modules of two resources: see src/classfile/image.c."""
    strings = b"\0java.base\0java/lang\0Object\0Packed\0class\0zip\0"

    def string(text: str) -> int:
        return strings.index(f"\0{text}\0".encode()) + 1 if text else 0

    packed = zlib.compress(b"contents " * 9)
    packed = struct.pack("<IQQIIB", 0xCAFEFAFA, len(packed), 81, string("zip"), 0, 1) + packed
    resources = {"/java.base/java/lang/Object.class": (("java.base", "java/lang", "Object", "class"), b"contents"),
                 "/java.base/java/lang/Packed.class": (("java.base", "java/lang", "Packed", "class"), packed)}
    length = next(n for n in itertools.count(2) if len({_slot(name, n) for name in resources}) == len(resources))
    redirects, offsets, locations, data = [0] * length, [0] * length, b"\0", b""
    for name, (parts, contents) in resources.items():
        slot = _slot(name, length)
        redirects[slot], offsets[slot] = -1 - slot, len(locations)
        values = [*map(string, parts), len(data), len(packed) if contents is packed else 0, len(contents)]
        locations += b"".join(bytes([kind << 3, value]) for kind, value in enumerate(values, 1)) + b"\0"
        data += contents
    yield (struct.pack(f"<7I{length}i{length}I", 0xCAFEDADA, 1 << 16, 0, len(resources), length, len(locations),
                       len(strings), *redirects, *offsets) + locations + strings + data)


def options(root: Path) -> Iterator[bytes]:
    for rule in re.findall(r'\{"(-[^"]+)", [A-Z]', (root / "src/runtime/options.c").read_text()):
        yield f"{rule}\n{rule}a.b=1k".encode()
    for kind, name in re.findall(r"X\((\w+), (\w+),", (root / "src/base/flags.h").read_text()):
        yield (f"-XX:+{name}" if kind == "BOOL" else f"-XX:{name}=10").encode()
    yield b'-Xlog:gc*=debug,class+load:file="gc-%p-%t.log":time,pid,tags:filecount=3,filesize=1k\n-Xlog:gc:#2:none'
    yield b"-XX:VMOptionsFile=a\0\xef\xbb\xbf-Xmx1g '-Da=b c'\r\n"
    yield b"-XX:Flags=a\0+AlwaysPreTouch # a comment\nNewRatio=2"


def logs(root: Path) -> Iterator[bytes]:
    for path in sorted(root.glob("tests/lab/logs/*.log")):
        text = path.read_bytes()
        yield from (text[start:start + LOG_BYTES] for start in range(0, len(text), LOG_BYTES))
