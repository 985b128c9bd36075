package io.podstall.app.agent;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.cluster.kube.Query;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the agent asks of the cluster. Every answer is fresh, and every call blocks. */
public interface NodeApi {
    /** Fails if there is no such node. */
    Node node() throws IOException;

    List<Pod> pods() throws IOException;

    boolean isPaused() throws IOException;

    /** Empty if there is none of that name. */
    default Optional<Namespace> namespace(String name) throws IOException {
        return Optional.empty();
    }

    static NodeApi of(Api api, String name, String stateNamespace) {
        LedgerMap ledger = new LedgerMap(api, stateNamespace);
        return new NodeApi() {
            @Override
            public Node node() throws KubeException {
                return (Node) api.read(ResourceKind.NODE, "", name)
                        .orElseThrow(
                                () -> new KubeException(404, "the cluster has no node named " + name, Duration.ZERO));
            }

            @Override
            public List<Pod> pods() throws KubeException {
                return api.list(Query.podsOn(name)).stream()
                        .map(Pod.class::cast)
                        .toList();
            }

            @Override
            public Optional<Namespace> namespace(String namespace) throws KubeException {
                return api.read(ResourceKind.NAMESPACE, "", namespace).map(Namespace.class::cast);
            }

            @Override
            public boolean isPaused() throws KubeException {
                return ledger.read().paused();
            }
        };
    }
}
