package io.podstall.testing;

import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The chart on a control plane, where its pods never start. Replicas are run beside it, with no more than its rights. */
public record InstalledChart(ControlPlane cluster, String namespace) {

    public static InstalledChart in(ControlPlane cluster, String namespace, String... enforced) {
        String modes = Stream.of(enforced)
                .map(repair -> " --set config.remediate." + repair + ".mode=enforce")
                .collect(Collectors.joining());
        cluster.sh("helm install %s deploy/chart -n %<s --create-namespace".formatted(namespace) + modes);
        return new InstalledChart(cluster, namespace);
    }

    /** It is ready, and may or may not lead. */
    public Podstall startReplica(String configuration) {
        String token = cluster.sh("kubectl -n %s create token %<s-podstall".formatted(namespace));
        String kubeconfig = cluster.kubeconfig(namespace, "token", token).toString();
        return Podstall.start(
                        cluster,
                        configuration,
                        "watch",
                        "--kubeconfig",
                        kubeconfig,
                        "--state-namespace",
                        namespace,
                        "--leader-elect")
                .ready();
    }
}
