package io.podstall.testing;

/** The chart on a control plane, where its pods never start. Replicas are run beside it, with no more than its rights. */
public record InstalledChart(ControlPlane cluster, String namespace) {

    public static InstalledChart in(ControlPlane cluster, String namespace) {
        cluster.sh("helm install %s deploy/chart -n %<s --create-namespace".formatted(namespace));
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
