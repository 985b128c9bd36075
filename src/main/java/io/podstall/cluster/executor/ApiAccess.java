package io.podstall.cluster.executor;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.cluster.kube.Query;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Write;
import io.podstall.model.objects.Resource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The executor's reads and writes as requests. Each write names the UID and the version that it was decided on. */
public record ApiAccess(Api api, LedgerMap ledger) implements ClusterAccess {
    @Override
    public List<Resource> read(Lookup lookup) throws KubeException {
        if (!lookup.labels().isEmpty()) {
            return api.list(new Query(lookup.kind(), lookup.namespace(), "", lookup.labels()));
        }
        return api.read(lookup.kind(), lookup.namespace(), lookup.name()).stream()
                .toList();
    }

    @Override
    public void write(Write write) throws KubeException {
        Target target = Target.of(write.target().kind(), write.target().subject());
        String version = write.version();
        for (Write.Request step : write.steps()) {
            Map<String, @Nullable Object> unchanged =
                    Json.object("uid", write.target().subject().uid(), "resourceVersion", version);
            Tree answer = switch (step.verb()) {
                case DELETE -> {
                    api.delete(target, merged(Json.object("preconditions", unchanged), step));
                    yield new Tree(null);
                }
                case PATCH_METADATA -> api.patch(target, "", Json.object("metadata", merged(unchanged, step)));
                case PATCH_STATUS ->
                    api.patch(target, "status", Json.object("metadata", unchanged, "status", step.fields()));
            };
            version = answer.text("metadata", "resourceVersion");
        }
    }

    private static Object merged(Map<String, @Nullable Object> fields, Write.Request step) {
        fields.putAll(step.fields());
        return fields;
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
