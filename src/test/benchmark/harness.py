"""Processes under measurement, and the control plane that they watch."""

import contextlib
import http.client
import os
import re
import ssl
import subprocess
import tempfile
import time
from pathlib import Path

import load

PROJECT = Path(__file__).resolve().parents[3]
LAUNCHER = PROJECT / "podstall"
EARLIER_JAR = os.environ.get("PODSTALL_EARLIER_JAR")
ENV = {**os.environ, "PATH": os.pathsep.join(filter(None, [os.environ.get("K8S_BIN"), os.environ["PATH"]]))}


def jdk(tool):
    return Path(os.environ["JAVA_HOME"], "bin", tool) if "JAVA_HOME" in os.environ else tool


def report(name, figure):
    print(f"{name:<66} {figure}", flush=True)


def until(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up after {seconds} s")
        time.sleep(0.1)
    return result


def paced(per_second, seconds):
    """Yields numbers at a steady rate."""
    start = time.monotonic()
    for number in range(per_second * seconds):
        time.sleep(max(0, start + number / per_second - time.monotonic()))
        yield number


class Cluster:
    def __init__(self, directory):
        self.directory = directory
        self.kubeconfig = directory / "kubeconfig"
        self.api = load.Api(load.Kubeconfig(self.kubeconfig))

    def request(self, path, method="GET", accept="application/vnd.kubernetes.protobuf"):
        host = (self.directory / "server").read_text().strip().removeprefix("https://")
        connection = http.client.HTTPSConnection(host, context=ssl.create_default_context(cafile=self.directory / "pki/ca.crt"))
        token = (self.directory / "token").read_text().strip()
        connection.request(method, path, headers={"Authorization": f"Bearer {token}", "Accept": accept})
        return connection.getresponse()


@contextlib.contextmanager
def control_plane():
    script = PROJECT / "src/test/cluster/cluster"
    with tempfile.TemporaryDirectory(prefix="podstall-benchmark-") as directory:
        subprocess.run([script, "up", directory], check=True, stdout=subprocess.DEVNULL, env=ENV)
        try:
            yield Cluster(Path(directory))
        finally:
            subprocess.run([script, "down", directory], check=True, env=ENV)


class Process(contextlib.AbstractContextManager):
    def __init__(self, cluster, *command, **environment):
        descriptor, name = tempfile.mkstemp(dir=cluster.directory, suffix=".log")
        self.log = Path(name)
        self._process = subprocess.Popen(command, stdout=descriptor, stderr=descriptor, env={**ENV, **environment})
        os.close(descriptor)
        self.pid = self._process.pid

    def await_log(self, pattern):
        def found():
            text = self.log.read_text(errors="replace")
            if self._process.poll() is not None:
                raise RuntimeError(f"{self._process.args[0]} ended: {text[-2000:]}")
            return re.search(pattern, text)

        return until(found)

    def cpu(self):
        """Seconds of user and system time."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rsplit(")", 1)[1].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_mib(self):
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) / 1024

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()


class Podstall(Process):
    def __init__(self, cluster, kubeconfig, *arguments, launcher=LAUNCHER, **environment):
        arguments = arguments or ("watch", "--api-address=127.0.0.1:0")
        super().__init__(cluster, launcher, *arguments, "--metrics-address=127.0.0.1:0", "--kubeconfig", kubeconfig, **environment)

    def synced(self):
        self.port = int(self.await_log(r"metrics=\S+:(\d+)")[1])
        self.await_log("ready: in step")
        return self

    def get(self, path):
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def metric(self, prefix):
        return sum(float(line.rsplit(" ", 1)[1]) for line in self.get("/metrics").splitlines() if line.startswith(prefix))

    def live_heap_mib(self):
        histogram = subprocess.run([jdk("jcmd"), str(self.pid), "GC.class_histogram"], capture_output=True, text=True, check=True)
        return int(histogram.stdout.split()[-1]) / 2**20
