"""A Kafka broker that is killed and restarted while a producer sends to it. The scale is thousands of messages."""
from pathlib import Path

from .job import LOOPBACK, Job, Process, free_ports, relay_results
from .job import run as run_command

# What kafka-server-start.sh passes. The last is ours: the local JMX connector would listen on every interface.
_BROKER_OPTIONS = """
    -Xmx1G -Xms1G -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35
    -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -Djava.awt.headless=true
    -Xlog:gc*:file=kafkaServer-gc.log:time,tags:filecount=10,filesize=100M -Dcom.sun.management.jmxremote=true
    -Dcom.sun.management.jmxremote.authenticate=false -Dcom.sun.management.jmxremote.ssl=false
    -XX:-ManagementServer""".split()

_SETTINGS = """
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@{controller}
listeners=PLAINTEXT://{broker},CONTROLLER://{controller}
controller.listener.names=CONTROLLER
log.dirs=data
offsets.topic.replication.factor=1
broker.session.timeout.ms=3000
broker.heartbeat.interval.ms=500
"""


def _start_broker(job: Job, name: str) -> Process:
    broker = job.start(name, *job.java(*_BROKER_OPTIONS, "kafka.Kafka", "server.properties"))
    broker.await_line("Kafka Server started")
    return broker


def run(job: Job) -> None:
    address, controller = (f"{LOOPBACK}:{port}" for port in free_ports(2))
    Path("server.properties").write_text(_SETTINGS.format(broker=address, controller=controller))
    run_command(*job.java("kafka.tools.StorageTool", "format", "-t", "VGVudXJlQmVuY2htYXJrcw", "-c",
                          "server.properties"))
    broker = _start_broker(job, "broker")
    client = job.start("client", *job.java("Messages", address, job.scale * 1000))
    client.await_line("half are acknowledged")
    broker.kill()
    Path("killed").touch()
    broker = _start_broker(job, "restarted-broker")
    relay_results(client.finish())
    broker.stop()
