"""What it costs to start on a bad day, beside as many healthy pods."""

import statistics

from harness import Podstall, report
from replay import Replay, capture

PODS = 20_000


def run(cluster):
    made = capture(cluster)
    config = cluster.directory / "storms.yaml"
    # The pods were made a moment ago, and must be findings by the time that podstall is ready.
    config.write_text("detect: {unschedulableAfter: 1s}")
    days = {"healthy": made.running, "unschedulable": made.unschedulable, "evicted": made.evicted}

    def cost(template):
        with Replay(cluster, made, PODS) as server:
            server.lists |= {"pods": (PODS, server.each(template)), "events": (0, None)}
            with Podstall(cluster, server.kubeconfig, "watch", "--api-address=127.0.0.1:0", "--config", config) as podstall:
                return podstall.synced().cpu(), podstall.peak_mib(), podstall.metric("podstall_findings{")

    # In turns, so that all meet the same noise.
    rounds = [{day: cost(template) for day, template in days.items()} for _ in range(5)]
    medians = {day: [statistics.median(figures) for figures in zip(*(one[day] for one in rounds))] for day in days}
    for day, (cpu, mib, findings) in medians.items():
        report(f"{PODS:,} {day} pods: CPU until ready, median of 5",
               f"{cpu:.1f} s, {cpu / medians['healthy'][0]:.2f} × healthy; {mib:.0f} MiB, {findings:,.0f} findings")
