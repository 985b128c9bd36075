package io.podstall.core.blame;

import static io.podstall.testing.Scene.at;

import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;

/** Objects for a fleet whose faults begin at {@link Scene#T0}. */
final class Fleets {
    static final String ZONE = "topology.kubernetes.io/zone";
    static final String POOL = "karpenter.sh/nodepool";
    static final String REFUSED = "failed to do request: dial tcp 192.0.2.4:443: connect: connection refused";
    static final String THROTTLED = "429 Too Many Requests";
    static final String NO_NETWORK = "failed to setup network for sandbox: plugin type=\"calico\" failed (add)";

    private Fleets() {}

    static Manifest node(int n) {
        return Manifest.node("node-" + n, "True", at(-90_000)).label(ZONE, "zone-" + n % 3);
    }

    /** A replica of an app, created at the given second. */
    static PodJson replica(String name, int app, int node, long second) {
        return PodJson.pod(name)
                .in("team-" + app % 8)
                .on("node-" + node)
                .ownedBy("ReplicaSet", "app" + app + "-abc")
                .label("pod-template-hash", "abc")
                .image("registry.example/app" + app + ":1")
                .with("metadata.creationTimestamp", at(second))
                .with("status.startTime", at(second));
    }

    static Manifest[] withoutNetwork(PodJson pod, long second) {
        return new Manifest[] {pod, pod.event("FailedCreatePodSandBox", NO_NETWORK, second, second)};
    }
}
