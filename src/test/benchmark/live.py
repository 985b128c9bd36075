"""podstall beside Go's informer and the Java client's, on a real API server."""

import contextlib
import multiprocessing
import re
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import load
from harness import EARLIER_JAR, LAUNCHER, PROJECT, Podstall, Process, jdk, paced, report

UPDATES_PER_SECOND = 100
UPDATES_PER_EVENT = 4
WARM_UP_SECONDS = 120
REGRESSIONS = 300


def go_peer(cluster):
    return Process(cluster, "kube-controller-manager", "--kubeconfig", cluster.kubeconfig, "--leader-elect=false",
                   "--secure-port=0", "--controllers=pod-garbage-collector-controller", "-v=1")


def stock_informer(cluster):
    classpath = cluster.directory / "classpath"
    subprocess.run(["mvn", "-B", "-q", "-f", Path(__file__).with_name("stock-client.xml"), f"-Dmdep.outputFile={classpath}",
                    "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath"], check=True, stdout=subprocess.DEVNULL)
    source = PROJECT / "src/test/java/io/podstall/testing/StockInformer.java"
    subprocess.run([jdk("javac"), "-nowarn", "-proc:none", "-cp", classpath.read_text(), "-d", cluster.directory, source], check=True)
    return Process(cluster, jdk("java"), "-cp", f"{classpath.read_text()}:{cluster.directory}",
                   "io.podstall.testing.StockInformer", cluster.kubeconfig)


def churn(cluster, pods, seconds, also=lambda number: None):
    """Restarts containers as a kubelet would report it, with Events. Returns the number of pod updates."""
    def update(number):
        pod, now = load.Pod((number * 7919 + int(time.time())) % pods), load.timestamp()
        statuses = [{**pod.container_status(name, now), "restartCount": number + 1} for name in load.CONTAINERS]
        cluster.api.patch(f"{pod.collection}/{pod.name}/status?fieldManager=kubelet", {"status": {"containerStatuses": statuses}})
        if number % UPDATES_PER_EVENT == 0:
            cluster.api.create(f"/api/v1/namespaces/{pod.namespace}/events", event(pod, number // UPDATES_PER_EVENT))
        also(number)

    with ThreadPoolExecutor(load.WORKERS) as pool:
        return len([future.result() for future in [pool.submit(update, number) for number in paced(UPDATES_PER_SECOND, seconds)]])


def event(pod, number, uid=None):
    reason, message = [("Pulled", f'Container image "registry.example/{pod.app}/app:1.4.2" already present on machine'),
                       ("Created", "Created container: app"), ("Started", "Started container app"),
                       ("Unhealthy", "Readiness probe failed: connection refused"), ("Killing", "Stopping container app")][number % 5]
    about = {"kind": "Pod", "namespace": pod.namespace, "name": pod.name, "uid": uid or load.digest(pod.name)[:36], "fieldPath": "spec.containers{app}"}
    return {"metadata": {"name": f"{pod.name}.{time.time_ns():x}"}, "involvedObject": about, "reason": reason, "message": message,
            "type": "Normal", "source": {"component": "kubelet"}, "firstTimestamp": load.timestamp(), "lastTimestamp": load.timestamp()}


def compare(cluster, pods, starters, warm_up):
    of_go = {}

    def note(measure, name, value, form):
        if name == "Go":
            of_go[measure] = value
        ratio = f", {value / of_go[measure]:.2f} × Go" if name != "Go" and measure in of_go else ""
        report(f"{pods:,} pods: {measure}, {name}", form.format(value) + ratio)

    with contextlib.ExitStack() as stack:
        watchers = {}
        # One after another, so that no start-up is slowed by another's.
        for name, (start, synced) in starters.items():
            watchers[name] = stack.enter_context(start(cluster))
            watchers[name].await_log(synced)
            note("CPU from start to synced", name, watchers[name].cpu(), "{:.2f} s")
        churn(cluster, pods, warm_up)
        before, began = {name: watcher.cpu() for name, watcher in watchers.items()}, time.monotonic()
        updates = churn(cluster, pods, 60)
        rate = updates / (time.monotonic() - began)
        for name, watcher in watchers.items():
            if warm_up:
                note(f"CPU per update at {rate:.0f}/s", name, (watcher.cpu() - before[name]) / updates * 1e6, "{:.0f} µs")
            note("peak RSS", name, watcher.peak_mib(), "{:.0f} MiB")


def start_up(cluster, pods, pair):
    """One start varies by a quarter, so this takes the median of several, in turns."""
    def cpu(start, synced):
        with start(cluster) as watcher:
            watcher.await_log(synced)
            return watcher.cpu()

    go, own = map(statistics.median, zip(*[(cpu(*pair["Go"]), cpu(*pair["podstall"])) for _ in range(5)]))
    report(f"{pods:,} pods: CPU from start to synced, median of 5", f"{own:.2f} s, {own / go:.2f} × the {go:.2f} s of Go")


def stamp_bare_watch(cluster, seen):
    stream = cluster.request("/api/v1/pods?watch=true&resourceVersion=" + current_version(cluster))
    while frame := stream.read(int.from_bytes(stream.read(4), "big")):
        now = time.monotonic()
        if b"\x0a\x07Pending" in frame and (name := re.search(rb"flip-\d+", frame)):
            seen.put(("bare", name[0].decode(), now))


def current_version(cluster):
    return re.search(rb"PodList.*?\x0a\x00\x12.(\d+)", cluster.request("/api/v1/pods?limit=1").read(), re.S)[1].decode()


def stamp_log(stream, seen):
    for line in stream:
        if name := re.search(r"finding opened.*(flip-\d+)", line):
            seen.put(("podstall", name[1], time.monotonic()))


def latency(cluster, pods):
    """A regression's arrival at a bare watch and in podstall's log, each stamped by a process of its own."""
    path = "/api/v1/namespaces/default/pods"
    for number in range(REGRESSIONS):
        cluster.api.create(path, {"metadata": {"name": f"flip-{number}"}, "spec": {"containers": [{"name": "a", "image": "a"}]}})
        cluster.api.patch(f"{path}/flip-{number}/status", {"status": {"phase": "Succeeded"}})

    written = {}

    def regress(number):
        if number % 20 == 10:
            name = f"flip-{number // 20}"
            written[name] = time.monotonic()
            cluster.api.patch(f"{path}/{name}/status", {"status": {"phase": "Pending"}})

    command = [LAUNCHER, "watch", "--kubeconfig", cluster.kubeconfig, "--metrics-address=127.0.0.1:0", "--api-address=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as podstall:
        seen = multiprocessing.Queue()
        next(line for line in podstall.stderr if "ready: in step" in line)
        stampers = [multiprocessing.Process(target=stamp_bare_watch, args=(cluster, seen)),
                    multiprocessing.Process(target=stamp_log, args=(podstall.stderr, seen))]
        try:
            for stamper in stampers:
                stamper.start()
            churn(cluster, pods, 30)
            churn(cluster, pods, REGRESSIONS * 20 // UPDATES_PER_SECOND, regress)
            times = {(who, name): at for who, name, at in (seen.get(timeout=60) for _ in range(2 * REGRESSIONS))}
        finally:
            for process in (*stampers, podstall):
                process.kill()
    for title, lags in {
        "regression, from its write to a bare watch": [times["bare", name] - at for name, at in written.items()],
        "regression, from its write to the finding": [times["podstall", name] - at for name, at in written.items()],
        "regression, from the bare watch to the finding": [times["podstall", name] - times["bare", name] for name in written],
    }.items():
        percentiles = statistics.quantiles(lags, n=100)
        report(title, f"median {percentiles[49] * 1000:.1f} ms, p99 {percentiles[98] * 1000:.1f} ms")


def run(cluster):
    pair = {"Go": (go_peer, r'(?s)Starting GC controller.*Caches are synced" controller="GC"'),
            "podstall": (lambda c: Podstall(c, c.kubeconfig), "ready: in step")}
    load.load(cluster.api, 10_000)
    compare(cluster, 10_000, {**pair, "stock informer": (stock_informer, "synced")}, WARM_UP_SECONDS)
    latency(cluster, 10_000)
    load.load(cluster.api, 30_000, first=10_000)
    compare(cluster, 30_000, pair, 0)
    start_up(cluster, 30_000, pair)


def add_finished_jobs(api, count):
    def add(index):
        collection, name, now = f"/apis/batch/v1/namespaces/load-{index % load.NAMESPACES}/jobs", f"report-{index}", load.timestamp()
        template = {"spec": {"restartPolicy": "Never", "containers": [{"name": "main", "image": "registry.example/report:1"}]}}
        conditions = [{"type": kind, "status": "True", "lastTransitionTime": now} for kind in ("SuccessCriteriaMet", "Complete")]
        api.create(collection, {"metadata": {"name": name}, "spec": {"template": template}})
        api.patch(f"{collection}/{name}/status", {"status": {"succeeded": 1, "startTime": now, "completionTime": now, "conditions": conditions}})

    with ThreadPoolExecutor(load.WORKERS) as pool:
        list(pool.map(add, range(count)))


def beside_earlier(cluster):
    """Two of each build, started in turns, so that the spread within a build shows how much of a difference is noise."""
    if not EARLIER_JAR:
        return report("beside an earlier build", "skipped: PODSTALL_EARLIER_JAR is not set")
    jars = {"earlier": EARLIER_JAR, "this": str(PROJECT / "target/podstall.jar")}

    def starter(jar):
        return lambda c: Podstall(c, c.kubeconfig, launcher=PROJECT / "src/main/bin/podstall", PODSTALL_JAR=jar,
                                  PODSTALL_CLASS_ARCHIVE="none"), "ready: in step"

    load.load(cluster.api, 30_000)
    add_finished_jobs(cluster.api, 10_000)
    compare(cluster, 30_000, {f"{name} build, {copy}": starter(jar) for copy in (1, 2) for name, jar in jars.items()}, WARM_UP_SECONDS)
