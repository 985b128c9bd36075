package io.podstall.app.scan;

import static java.util.Objects.requireNonNull;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Lister;
import io.podstall.cluster.kube.Query;
import io.podstall.core.engine.Scope;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a cluster once. */
public record LiveInput(Connection connection, @Nullable String namespace) {
    public void readInto(OneShotScan scan) throws KubeException, InterruptedException {
        for (ResourceKind kind : new Scope(scan.modules().resources(), namespace).kindsToRead(false, scan)) {
            if (kind != ResourceKind.NODE) {
                list(kind, scan);
            }
        }
        if (scan.sawUnboundClaim()) {
            list(ResourceKind.VOLUME, scan);
            list(ResourceKind.STORAGE_CLASS, scan);
        }
        // Last, so that nothing can be on a node that is newer than the list.
        list(ResourceKind.NODE, scan);
    }

    /** Reads the namespace, and where that is allowed the other pods on the named pod's node. */
    public void readAround(String name, OneShotScan scan) throws KubeException, InterruptedException {
        Pod pod = (Pod) new Api(connection)
                .readWithRetries(ResourceKind.POD, requireNonNull(namespace), name)
                .orElseThrow(() -> new BadInputException("there is no pod " + name + " in namespace " + namespace));
        readInto(scan);
        readNeighbours(scan);
        String peers = "peers were sought in namespace " + namespace;
        try {
            for (Resource neighbour :
                    pod.node() == null ? List.<Resource>of() : new Api(connection).list(Query.podsOn(pod.node()))) {
                if (!neighbour.subject().namespace().equals(namespace)) {
                    scan.accept(new Change.Put(neighbour));
                }
            }
            scan.note(peers + " and on the pod's node.");
            if (scan.isCordoned(pod.node())) {
                new LiveInput(connection, null).list(ResourceKind.BUDGET, scan);
            }
        } catch (KubeException e) {
            scan.note(peers + " only: " + e.getMessage());
        }
    }

    /** What is free on a node depends on the pods of every namespace, so they are read if a pod waits for room. */
    public void readNeighbours(OneShotScan scan) throws InterruptedException {
        if (namespace == null || !scan.sawShortage()) {
            return;
        }
        Query others = new Query(
                ResourceKind.POD,
                null,
                "metadata.namespace!=" + namespace + ",spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed",
                "");
        try {
            new Lister(connection, others).listWithRetries(change -> {
                if (change instanceof Change.Put) {
                    scan.accept(change);
                }
            });
        } catch (KubeException e) {
            scan.note("what other namespaces take of the nodes is not counted: " + e.getMessage());
        }
    }

    private void list(ResourceKind kind, OneShotScan scan) throws KubeException, InterruptedException {
        try {
            new Lister(connection, Query.of(kind, namespace)).listWithRetries(scan);
        } catch (KubeException e) {
            if (kind == ResourceKind.POD
                    || (e.absence().isEmpty() && !ResourceKind.optional().contains(kind))) {
                throw e;
            }
            if (e.absence().isEmpty()) {
                scan.noteBlindSpot(e.getMessage() + ".");
            }
            scan.accept(new Change.Unavailable(kind, e.absence().orElse(Absence.FAILING)));
        }
    }
}
