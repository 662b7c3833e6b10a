"""A real Neo4j server on this machine, run from the jars that Maven fetches."""

import socket
import subprocess
import time
from pathlib import Path

import neo4j

PASSWORD = "only-for-these-tests"
_OPENS = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]


class Neo4jServer:
    def __init__(self, home):
        self.home = Path(home)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"neo4j://127.0.0.1:{port}"
        (self.home / "neo4j.conf").write_text(
            f"server.bolt.enabled=true\nserver.bolt.listen_address=127.0.0.1:{port}\n"
            f"server.bolt.advertised_address=127.0.0.1:{port}\nserver.http.enabled=false\n"
            "dbms.usage_report.enabled=false\nserver.memory.pagecache.size=512m\ndbms.security.auth_enabled=true\n"
        )
        listing = self.home / "classpath.txt"
        pom = Path(__file__).with_name("neo4j") / "pom.xml"
        maven = ["mvn", "-B", "-q", "-f", pom, "dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
        subprocess.run(maven, check=True)
        self._java = ["java", "-Xmx2g", *_OPENS, "-cp", listing.read_text(), "org.neo4j.server.CommunityEntryPoint"]
        self._password = "neo4j"

    def start(self):
        with (self.home / "server.log").open("a") as log:
            command = [*self._java, "--home-dir", self.home, "--config-dir", self.home]
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 180
        while True:
            try:
                if self._password != PASSWORD:
                    change = f"ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO '{PASSWORD}'"
                    self.run(change, database="system")
                    self._password = PASSWORD
                self.run("RETURN 1")
                return
            except (neo4j.exceptions.DriverError, neo4j.exceptions.TransientError, OSError):
                if self._process.poll() is not None or time.monotonic() > deadline:
                    self.stop()
                    raise RuntimeError(f"Neo4j did not start:\n{(self.home / 'server.log').read_text()}") from None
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
