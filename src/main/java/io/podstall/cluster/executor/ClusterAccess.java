package io.podstall.cluster.executor;

import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Write;
import io.podstall.model.objects.Resource;
import java.util.List;

/** All that the executor can ask of a cluster, or do to it. Every call blocks. */
public interface ClusterAccess {
    List<Resource> read(Lookup lookup) throws KubeException;

    void write(Write write) throws KubeException;

    /** Whether another podstall holds the Lease, although this one takes itself for the leader. */
    default boolean anotherHoldsLease() throws KubeException {
        return false;
    }

    LedgerMap.Stored readLedger() throws KubeException;

    /** Fails with 409 if the ledger has changed since it was read. */
    void swapLedger(LedgerMap.Stored read, String text) throws KubeException;
}
