"""podstall under the chart's memory limit, while much of the cluster fails."""

import time
from datetime import datetime

from harness import Podstall, paced, report, until
from replay import Replay, capture

FAILING = 5000
UPDATES_PER_SECOND = 500
BATCH = 10


def watch(cluster, server, **detect):
    config = cluster.directory / "outage.yaml"
    config.write_text(f"detect: {detect}")
    return Podstall(cluster, server.kubeconfig, "watch", "--api-address=127.0.0.1:0", "--config", config, PODSTALL_JAVA_OPTS="-XX:MaxRAM=512m")


def findings(podstall, cause):
    return podstall.metric(f'podstall_findings{{cause="{cause}"')


def registry_down(cluster, made):
    """The deadline falls while the first wave of failures is still arriving, before the JIT has warmed up."""
    after = int(time.time() - made.deleted_at) + 25
    due = made.deleted_at + after
    with Replay(cluster, made, 15_000) as server, watch(cluster, server, stuckTerminatingAfter=f"{after}s", transientStartFailureAfter="1s") as podstall:
        podstall.synced()
        server.send("pods", [(b"MODIFIED", made.terminating, FAILING)])
        time.sleep(due - 8 - time.time())
        lag, shown = 0, None
        for step in paced(UPDATES_PER_SECOND // BATCH, 60):
            pods = [(step * BATCH + n) % FAILING for n in range(BATCH)]
            server.send("pods", [(b"MODIFIED", made.failing, pod) for pod in pods])
            server.send("events", [(b"MODIFIED", made.pull_failed, pod) for pod in pods])
            if step % 10 == 0:
                metrics = podstall.get("/metrics")
                lag = max(lag, float(metrics.split("\npodstall_lag_seconds ")[1].split()[0]))
                shown = shown or ('podstall_findings{cause="Unknown",kind="StuckTerminating"}' in metrics and time.time())
        logged = datetime.fromisoformat(podstall.await_log(r"(\S+) +WARN +finding opened kind=StuckTerminating")[1]).timestamp()
        name = f"{findings(podstall, 'RegistryUnreachable'):,.0f} pods failing, {UPDATES_PER_SECOND} updates a second"
        report(f"{name}: deadline to log line", f"{logged - due:.2f} s")
        report(f"{name}: deadline to /metrics", f"{shown - due:.2f} s")
        report(f"{name}: longest lag", f"{lag:.2f} s")


def network_down(cluster, made):
    pods, retries = 15_000, 10
    with Replay(cluster, made, pods) as server:
        server.lists |= {"pods": (pods, server.each(made.pending)), "events": (pods * retries, server.each(made.sandbox_failed, retries))}
        with watch(cluster, server, transientStartFailureAfter="1s") as podstall:
            began = time.monotonic()
            podstall.synced()
            name = f"{pods:,} failing pods, {retries} Events of 2.4 kB each"
            report(f"{name}: time to ready", f"{time.monotonic() - began:.0f} s")
            for first in range(0, pods * retries, 100):
                server.send("events", [(b"ADDED", made.sandbox_failed, n % pods) for n in range(first, first + 100)])
            until(lambda: podstall.metric('podstall_watch_updates_total{resource="events"}') == pods * retries and podstall.metric("podstall_ready"))
            report(f"{name}: findings", f"{findings(podstall, 'NetworkPluginFailed'):,.0f}")
            report(f"{name}: peak RSS, after as many again", f"{podstall.peak_mib():.0f} MiB")


def run(cluster):
    made = capture(cluster)
    registry_down(cluster, made)
    network_down(cluster, made)
