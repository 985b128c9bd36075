package io.podstall.cluster.executor;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.core.repair.Write;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A write as requests. Each names the UID and the version that it was decided on. */
public record ApiWriter(Api api) {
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
                case EVICT -> {
                    api.evict(target, Json.object("preconditions", unchanged));
                    yield new Tree(null);
                }
                case SET_TAINT ->
                    api.patch(target, "", Json.object("metadata", unchanged, "spec", taintsWith(step, target)));
                case SET_CONDITION ->
                    api.mergeByKey(target, "status", Json.object("metadata", unchanged, "status", conditionIn(step)));
                case PATCH_METADATA -> api.patch(target, "", Json.object("metadata", merged(unchanged, step)));
                case TRY_METADATA -> api.tryPatch(target, Json.object("metadata", merged(unchanged, step)));
                case PATCH_STATUS ->
                    api.patch(target, "status", Json.object("metadata", unchanged, "status", step.fields()));
            };
            version = answer.text("metadata", "resourceVersion");
        }
    }

    /** Taints can only be replaced as a whole, so the others are sent back just as the server gives them. */
    private Object taintsWith(Write.Request step, Target node) throws KubeException {
        List<@Nullable Object> taints = new ArrayList<>();
        for (Tree taint : api.get(node).orElse(new Tree(null)).list("spec", "taints")) {
            if (!new Taint(taint.text("key"), taint.text("value"), taint.text("effect")).isUnfit()) {
                taints.add(taint.value());
            }
        }
        if (!step.fields().isEmpty()) {
            taints.add(step.fields());
        }
        return Json.object("taints", taints);
    }

    private static Object conditionIn(Write.Request step) {
        Map<String, ?> fields = step.fields().isEmpty() ? Map.of("$patch", "delete") : step.fields();
        return Json.object("conditions", List.of(JsonMap.of(fields).with("type", Names.UNFIT_CONDITION)));
    }

    private static Object merged(Map<String, @Nullable Object> fields, Write.Request step) {
        fields.putAll(step.fields());
        return fields;
    }
}
