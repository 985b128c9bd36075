package io.podstall.service;

import io.podstall.codec.Json;
import io.podstall.kube.Api;
import io.podstall.kube.KubeException;
import io.podstall.kube.LedgerMap;
import io.podstall.kube.Query;
import io.podstall.kube.Target;
import io.podstall.model.Container;
import io.podstall.model.Names;
import io.podstall.model.Resource;
import io.podstall.model.Subject;
import io.podstall.remedy.Lookup;
import io.podstall.remedy.Write;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The door's reads and writes as requests. Each write names the UID and the version that it was decided on. */
record ApiAccess(Api api, LedgerMap ledger) implements ClusterAccess {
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
        Subject subject = write.target().subject();
        Target target = Target.of(write.target().kind(), subject);
        if (write instanceof Write.DeletePod delete) {
            // No propagation policy is given, since an explicit one strips finalizers.
            Map<String, @Nullable Object> options = Json.object(
                    "preconditions", unchanged(subject, delete.target().version()));
            if (delete.force()) {
                options.put("gracePeriodSeconds", 0);
            }
            api.delete(target, options);
        } else if (write instanceof Write.FailPod fail) {
            api.patch(
                    target,
                    "status",
                    Json.object("metadata", unchanged(subject, fail.target().version()), "status", status(fail)));
        } else if (write instanceof Write.LabelNode label) {
            set(
                    target,
                    subject,
                    label.target().version(),
                    "labels",
                    Names.CACHE_READY,
                    Boolean.toString(label.ready()));
        } else if (write instanceof Write.Trigger trigger) {
            // The controller acts only on an annotation that was absent and now is there.
            String pending = trigger.annotation().equals(Names.PURGE_CACHE) ? "true" : null;
            String version = trigger.target().triggers().contains(trigger.annotation())
                    ? set(
                            target,
                            subject,
                            trigger.target().version(),
                            "annotations",
                            trigger.annotation(),
                            null,
                            Names.PURGE_PENDING,
                            pending)
                    : trigger.target().version();
            set(
                    target,
                    subject,
                    version,
                    "annotations",
                    trigger.annotation(),
                    Names.REPORTER,
                    Names.PURGE_PENDING,
                    null);
        }
    }

    /** Returns the object's new version. */
    private String set(Target target, Subject subject, String version, String map, @Nullable Object... keysAndValues)
            throws KubeException {
        Map<String, @Nullable Object> metadata = unchanged(subject, version);
        metadata.put(map, Json.object(keysAndValues));
        return api.patch(target, "", Json.object("metadata", metadata)).text("metadata", "resourceVersion");
    }

    private static Map<String, @Nullable Object> unchanged(Subject subject, String version) {
        return Json.object("uid", subject.uid(), "resourceVersion", version);
    }

    /** kube-fledged copies the reason and message only if there is exactly one status, and older versions crash on none. */
    private static Object status(Write.FailPod fail) {
        List<Container> containers = fail.target().containers();
        Container main = containers.get(containers.size() - 1);
        Object ended =
                Json.object("exitCode", 1, "reason", fail.reason(), "message", fail.message(), "finishedAt", fail.at());
        return Json.object(
                "phase",
                "Failed",
                "containerStatuses",
                List.of(Json.object(
                        "name",
                        main.name(),
                        "image",
                        main.image(),
                        "imageID",
                        "",
                        "ready",
                        false,
                        "restartCount",
                        0,
                        "state",
                        Json.object("terminated", ended))));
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
