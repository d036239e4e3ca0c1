"""The Spring Boot project of bench/systems/spring: its Maven build, and its fat jar under load over TLS."""
import csv
import http.client
import json
import os
import re
import shutil
import ssl
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

from ..errors import RunError
from .job import LOOPBACK, Job, free_ports, report_time, result, run

_CUSTOMERS = 4
_ORDERS_EACH = 50
_UNITS = {"us": 1e-6, "ms": 1e-3, "s": 1.0}


def verify(job: Job) -> None:
    """Build from nothing, with the tests in forked VMs under JaCoCo's agent."""
    shutil.copytree(job.files, ".", ignore=shutil.ignore_patterns("target"), dirs_exist_ok=True)
    run("mvn", "--batch-mode", "--offline", "verify")
    for report in sorted(Path("target/surefire-reports").glob("TEST-*.xml")):
        suite = ElementTree.parse(report).getroot()
        result("tests", [suite.get(name) for name in ("name", "tests", "failures", "errors", "skipped")])
        homes = [item.get("value") for item in suite.iter("property") if item.get("name") == "java.home"]
        result("forked-from-java-home", homes == [str(job.home.resolve())])
    with open("target/site/jacoco/jacoco.csv") as coverage:
        for row in sorted(csv.reader(coverage)):
            result("coverage", row[2:])


def _request(connection: http.client.HTTPSConnection, method: str, path: str, body: object = None) -> str:
    connection.request(method, path, json.dumps(body) if body else None, {"Content-Type": "application/json"})
    response = connection.getresponse()
    return f"{response.status} {response.read().decode()}"


def _processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def _peak_resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) * 1024


def _load(url: str, seconds: int, pid: int) -> None:
    before = _processor_seconds(pid)
    printed = run("wrk", "--threads", 1, "--connections", 16, "--duration", seconds, "--timeout", 30, "--latency", url)
    figures = re.search(r"99%\s+([\d.]+)(\w+).*?(\d+) requests in", printed, re.DOTALL)
    if not figures or "Non-2xx" in printed or "Socket errors" in printed:
        raise RunError(f"some requests failed:\n{printed}")
    report_time("wall", seconds / int(figures[3]))
    report_time("cpu", (_processor_seconds(pid) - before) / int(figures[3]))
    report_time("p99", float(figures[1]) * _UNITS[figures[2]])


def serve(job: Job) -> None:
    """The scale is seconds of load from wrk, after requests whose answers are checked."""
    port, = free_ports(1)
    keys = "-keystore keys.p12 -storepass secret -alias shop".split()
    run(job.tool("keytool"), "-genkeypair", "-keyalg", "EC", "-dname", "CN=shop", "-ext", f"san=ip:{LOOPBACK}", *keys)
    trust = ssl.create_default_context(cadata=run(job.tool("keytool"), "-exportcert", "-rfc", *keys))

    def connect() -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection(LOOPBACK, port, context=trust)

    def shop(customer: int) -> list[str]:
        connection, path = connect(), f"/customers/c{customer}/orders"
        for number in range(_ORDERS_EACH):
            _request(connection, "POST", path, {"item": f"item-{number % 7}", "cents": 100 * customer + number + 1})
        return [_request(connection, "POST", path, {"item": "refund", "cents": -1}),
                _request(connection, "GET", path)]

    start = time.perf_counter()
    server = job.start("shop", job.tool("java"), "-Djava.io.tmpdir=.", "-jar", job.files / "target/shop.jar",
                       f"--server.address={LOOPBACK}", f"--server.port={port}", "--server.ssl.key-store=keys.p12",
                       "--server.ssl.key-store-password=secret")
    server.await_line("Tomcat started on port")
    result("first", _request(connect(), "GET", "/customers/nobody/orders"))
    report_time("start", time.perf_counter() - start)
    print("size started", _peak_resident_bytes(server.pid), flush=True)
    with ThreadPoolExecutor(_CUSTOMERS) as pool:
        for answers in pool.map(shop, range(_CUSTOMERS)):
            result("answers", answers)
    if job.scale:
        _load(f"https://{LOOPBACK}:{port}/customers/c1/orders", job.scale, server.pid)
    server.stop()
