"""A standalone Spark master, two workers and a SQL job that shuffles. The scale is thousands of rows."""
import os
import zipfile
from pathlib import Path

from .job import LOOPBACK, Job, free_ports, relay_results
from .job import run as run_command

_DEPLOY = "org.apache.spark.deploy"
# Those that the job needs, of the packages that spark-submit opens.
_OPENED = [f"--add-opens=java.base/{package}=ALL-UNNAMED"
           for package in ("java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch")]


def run(job: Job) -> None:
    Path("jars").symlink_to(job.jars)
    os.environ.update(SPARK_HOME=os.getcwd(), SPARK_SCALA_VERSION="2.12", SPARK_LOCAL_IP=LOOPBACK,
                      SPARK_LOCAL_HOSTNAME=LOOPBACK, SPARK_LOCAL_DIRS=os.getcwd())
    with zipfile.ZipFile("sales.jar", "w") as jar:
        jar.write(job.files / "Sales.class", "Sales.class")
    port, = free_ports(1)
    url = f"spark://{LOOPBACK}:{port}"
    daemon = ("--host", LOOPBACK, "--webui-port", 0)
    master = job.start("master", *job.java("-Xmx1g", f"{_DEPLOY}.master.Master", "--port", port, *daemon))
    master.await_line("New state: ALIVE")
    workers = [job.start(name, *job.java("-Xmx1g", f"{_DEPLOY}.worker.Worker", "--cores", 1, "--memory", "1g",
                                         "--work-dir", name, *daemon, url)) for name in ("worker-1", "worker-2")]
    for worker in workers:
        worker.await_line("Successfully registered with master")
    settings = ("spark.ui.enabled=false", "spark.sql.shuffle.partitions=8", "spark.sql.autoBroadcastJoinThreshold=-1",
                "spark.cores.max=2", "spark.scheduler.minRegisteredResourcesRatio=1", "spark.task.maxFailures=1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime=600s")
    relay_results(run_command(*job.java("-Xmx1g", *_OPENED, f"{_DEPLOY}.SparkSubmit", "--master", url,
                                        *(word for setting in settings for word in ("--conf", setting)),
                                        "--class", "Sales", "sales.jar", job.scale * 1000)))
    for process in (*workers, master):
        process.stop()
