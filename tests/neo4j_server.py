"""A real Neo4j server on this machine, run from the jars that Maven fetches."""

import socket
import subprocess
import time
from pathlib import Path

import neo4j

PASSWORD = "only-for-these-tests"

_FIRST_PASSWORD = "neo4j"  # which a new server has, and asks to have changed
_START_SECONDS = 180
_POM = Path(__file__).with_name("neo4j") / "pom.xml"
_JAVA_OPTIONS = [
    "-Xmx2g",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # it lives too short a time for the optimising compiler to pay
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
]
_SETTINGS = """\
server.bolt.enabled=true
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
dbms.usage_report.enabled=false
server.memory.pagecache.size=512m
dbms.security.auth_enabled=true
"""


class Neo4jServer:
    def __init__(self, home):
        self.home = Path(home)
        port = _free_port()
        self.url = f"neo4j://127.0.0.1:{port}"
        (self.home / "neo4j.conf").write_text(_SETTINGS.format(port=port))
        self._classpath = _fetch_jars(self.home / "classpath.txt")
        self._log = self.home / "server.log"
        self._password = _FIRST_PASSWORD

    def start(self):
        """Returns once the server answers."""
        java = ["java", *_JAVA_OPTIONS, "-cp", self._classpath, "org.neo4j.server.CommunityEntryPoint"]
        command = [*java, "--home-dir", self.home, "--config-dir", self.home]
        with self._log.open("a") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + _START_SECONDS
        while not self._answers():
            has_ended = self._process.poll() is not None
            if has_ended or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"Neo4j did not start:\n{self._log.read_text()}")
            time.sleep(0.5)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def run(self, cypher, *, database="neo4j"):
        address = self.url.replace("neo4j:", "bolt:")
        with (
            neo4j.GraphDatabase.driver(address, auth=("neo4j", self._password), telemetry_disabled=True) as driver,
            driver.session(database=database) as session,
        ):
            return session.run(cypher).data()

    def empty(self):
        self.run("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")

    def _answers(self):
        try:
            if self._password != PASSWORD:
                self.run(f"ALTER CURRENT USER SET PASSWORD FROM '{_FIRST_PASSWORD}' TO '{PASSWORD}'", database="system")
                self._password = PASSWORD
            self.run("RETURN 1")
        except (neo4j.exceptions.DriverError, neo4j.exceptions.TransientError, OSError):
            return False
        return True


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _fetch_jars(listing):
    """Returns their class path, which Maven writes to the file `listing`."""
    maven = ["mvn", "-B", "-q", "-f", _POM, "dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
    subprocess.run(maven, check=True)
    return listing.read_text()
