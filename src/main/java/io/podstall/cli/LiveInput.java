package io.podstall.cli;

import static java.util.Objects.requireNonNull;

import io.podstall.kube.Api;
import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.kube.Lister;
import io.podstall.kube.Query;
import io.podstall.model.Absence;
import io.podstall.model.BadInputException;
import io.podstall.model.Change;
import io.podstall.model.Pod;
import io.podstall.model.Resource;
import io.podstall.model.ResourceKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists a cluster once. */
record LiveInput(Connection connection, @Nullable String namespace) {
    void readInto(OneShotScan look) throws KubeException, InterruptedException {
        list(ResourceKind.POD, look);
        list(ResourceKind.EVENT, look);
        for (ResourceKind kind : ResourceKind.optional()) {
            if (namespace != null && kind == ResourceKind.ATTACHMENT) {
                look.accept(new Change.Unavailable(kind, Absence.ONE_NAMESPACE));
            } else {
                list(kind, look);
            }
        }
        // Last, so that nothing can be on a node that is newer than the list.
        list(ResourceKind.NODE, look);
    }

    /** Reads the namespace, and where that is allowed the other pods on the named pod's node. */
    void readAround(String name, OneShotScan look) throws KubeException, InterruptedException {
        Pod pod = (Pod) new Api(connection)
                .readPatiently(ResourceKind.POD, requireNonNull(namespace), name)
                .orElseThrow(() -> new BadInputException("there is no pod " + name + " in namespace " + namespace));
        readInto(look);
        String peers = "peers were sought in namespace " + namespace;
        try {
            for (Resource neighbour :
                    pod.node() == null ? List.<Resource>of() : new Api(connection).list(Query.podsOn(pod.node()))) {
                if (!neighbour.subject().namespace().equals(namespace)) {
                    look.accept(new Change.Put(neighbour));
                }
            }
            look.note(peers + " and on the pod's node.");
        } catch (KubeException e) {
            look.note(peers + " only: " + e.getMessage());
        }
    }

    private void list(ResourceKind kind, OneShotScan look) throws KubeException, InterruptedException {
        try {
            new Lister(connection, Query.of(kind, namespace)).listPatiently(look);
        } catch (KubeException e) {
            if (kind == ResourceKind.POD
                    || (e.absence().isEmpty() && !ResourceKind.optional().contains(kind))) {
                throw e;
            }
            if (e.absence().isEmpty()) {
                look.noteBlindSpot(e.getMessage() + ".");
            }
            look.accept(new Change.Unavailable(kind, e.absence().orElse(Absence.FAILING)));
        }
    }
}
