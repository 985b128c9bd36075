package io.podstall.cluster.executor;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Elector;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.cluster.kube.Query;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Write;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.util.List;
import java.util.Set;

/** The executor's reads and writes as requests. */
public record ApiAccess(Api api, LedgerMap ledger, boolean electsLeader) implements ClusterAccess {
    /** podstall may list these, but has no right to get them. */
    private static final Set<ResourceKind> LISTED_ONLY = Set.of(ResourceKind.REPLICA_SET, ResourceKind.STATEFUL_SET);

    @Override
    public List<Resource> read(Lookup lookup) throws KubeException {
        if (lookup.name().isEmpty()) {
            return api.list(new Query(lookup.kind(), lookup.namespace(), "", lookup.labels()));
        }
        if (LISTED_ONLY.contains(lookup.kind())) {
            return api.list(new Query(lookup.kind(), lookup.namespace(), "metadata.name=" + lookup.name(), ""));
        }
        return api.read(lookup.kind(), lookup.namespace(), lookup.name()).stream()
                .toList();
    }

    @Override
    public void write(Write write) throws KubeException {
        new ApiWriter(api).write(write);
    }

    @Override
    public boolean anotherHoldsLease() throws KubeException {
        return !electsLeader && Elector.isHeldIn(ledger.namespace(), api);
    }

    @Override
    public LedgerMap.Stored readLedger() throws KubeException {
        return ledger.read();
    }

    @Override
    public void swapLedger(LedgerMap.Stored read, String text) throws KubeException {
        ledger.swap(read, text);
    }
}
