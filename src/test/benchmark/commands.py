"""The one-shot commands."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import load
from harness import ENV, LAUNCHER, report

FAILURES = [
    'ErrImagePull: \\"failed to pull and unpack image \\\\\\"registry.example/app-{pod}:1\\\\\\": failed to do request: dial tcp 10.9.0.1:443: i/o timeout\\"',
    'ImagePullBackOff: \\"Back-off pulling image \\\\\\"registry.example/app-{pod}:1\\\\\\"\\"',
    'CreateContainerConfigError: \\"secret \\\\\\"token-{pod}\\\\\\" not found\\"',
    'RunContainerError: \\"failed to create containerd task: OCI runtime create failed: exec: \\\\\\"/app\\\\\\": no such file or directory: unknown\\"',
    'CrashLoopBackOff: \\"back-off 5m0s restarting failed container=app pod=app-{pod}_shop({uid})\\"',
]


def cost(*arguments, exits=1, **environment):
    """Seconds of user and system time, and seconds on the clock."""
    began = time.monotonic()
    process = subprocess.Popen([LAUNCHER, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env={**ENV, **environment})
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == exits, f"{arguments} ended with status {status}"
    return usage.ru_utime + usage.ru_stime, time.monotonic() - began


def first_and_later(cluster, *arguments):
    def on_a_new_machine():
        cache = tempfile.mkdtemp(dir=cluster.directory)
        figures = cost(*arguments, XDG_CACHE_HOME=cache)
        assert not list(Path(cache).rglob("podstall.jsa*")), "it started a build, whose CPU is not counted here"
        return figures

    ways = {"with archives turned off": lambda: cost(*arguments, PODSTALL_CLASS_ARCHIVE="none"),
            "the first command on a machine": on_a_new_machine,
            "with the archive": lambda: cost(*arguments)}
    # In turns, so that all meet the same noise.
    rounds = [[run_once() for run_once in ways.values()] for _ in range(15)]
    medians = [[statistics.median(figures) for figures in zip(*runs)] for runs in zip(*rounds)]
    for way, (cpu, clock) in zip(ways, medians):
        report(f"check -f on ten pods, {way}", f"{cpu:.2f} s of CPU, {cpu / medians[0][0]:.2f} ×; {clock:.2f} s, {clock / medians[0][1]:.2f} ×")


def small_dump():
    """Ten pods, one of which cannot pull its image."""
    pods = [load.Pod(number) for number in range(10)]
    items = [{**pod.manifest("node-1"), "apiVersion": "v1", "kind": "Pod", "status": pod.status("2025-01-01T00:00:00Z")} for pod in pods]
    for item in items:
        item["metadata"] |= {"namespace": "shop", "creationTimestamp": "2025-01-01T00:00:00Z"}
    waiting = {"waiting": {"reason": "ErrImagePull", "message": "failed to pull and unpack image: manifest unknown"}}
    items[0]["status"] = {"phase": "Pending", "containerStatuses": [{"name": name, "state": waiting} for name in load.CONTAINERS]}
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=4)


def kubelet_log(size):
    """Every line is a failure, of one of 1,000 pods."""
    lines = []
    while size > 0:
        number = len(lines)
        pod = number % 1000
        uid = f"{pod:08x}-0000-4000-8000-000000000000"
        failure = FAILURES[pod % len(FAILURES)].format(pod=pod, uid=uid)
        lines.append(f'E0105 10:{number // 600 % 60:02}:{number // 10 % 60:02}.{number:06}     812 pod_workers.go:1324] "Error syncing pod, skipping" '
                     f'err="failed to \\"StartContainer\\" for \\"app\\" with {failure}" pod="shop/app-{pod}" podUID="{uid}"\n')
        size -= len(lines[-1])
    return "".join(lines)


def run(cluster):
    def saved(name, text):
        (cluster.directory / name).write_text(text)
        return cluster.directory / name

    first_and_later(cluster, "check", "-f", saved("small.json", small_dump()))
    report("building the class archive: CPU", f"{cost('--build-class-archive', exits=0, XDG_CACHE_HOME=str(cluster.directory))[0]:.1f} s")
    for megabytes in (1, 10):
        log = saved("kubelet.log", kubelet_log(megabytes * 10**6))
        report(f"explain on {megabytes} MB of a kubelet's failures: CPU", f"{cost('explain', log)[0]:.1f} s")
    spaces = saved("spaces.txt", f"a{' ' * 60_000}b\n" * 100)
    report("explain on 6 MB of lines with 60,000 spaces: CPU", f"{cost('explain', spaces, exits=0)[0]:.1f} s")
    endless = saved("line.yaml", "kind: Pod\nmetadata:\n  name: " + "y" * 10**8)
    report("check -f refuses a line of 100 MB in YAML: CPU", f"{cost('check', '-f', endless, exits=2)[0]:.1f} s")
