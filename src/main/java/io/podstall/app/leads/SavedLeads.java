package io.podstall.app.leads;

import io.podstall.app.scan.SavedLogs;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.SecretValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps what saved files hold of the workload that is asked about. */
public final class SavedLeads implements LeadSource {
    private static final int MAX_OBJECTS = 200;
    private static final int MAX_CRASHED = 20_000;
    private static final Pattern HASH = Pattern.compile("-[^-]+$");

    private final SavedLogs logs;
    private final String asked;
    private final Map<String, Tree> revisions = new HashMap<>();
    private final Map<String, SecretValues> secrets = new HashMap<>();
    private final Map<String, Tree> pods = new HashMap<>();

    /** The name is that of a workload or of one of its pods. If it is empty, there are only logs. */
    public SavedLeads(SavedLogs logs, String asked) {
        this.logs = logs;
        this.asked = asked;
    }

    public void saved(String kind, Tree object) {
        boolean isPod = kind.equals(ResourceKind.POD.kind());
        Map<String, Tree> held = isPod ? pods : revisions;
        String name = object.text("metadata", "namespace") + "/" + object.text("metadata", "name");
        if (isPod && hasCrashed(object) && secrets.size() < MAX_CRASHED) {
            secrets.put(name, LeadSource.secretsOf(object));
        }
        if ((isPod || kind.matches("ReplicaSet|ControllerRevision"))
                && held.size() < MAX_OBJECTS
                && isOfAsked(object)) {
            held.put(name, object);
        }
    }

    private static boolean hasCrashed(Tree pod) {
        return LeadSource.containerStatusesOf(pod)
                .anyMatch(status -> status.has("lastState", "terminated")
                        || !status.text("state", "terminated", "exitCode").matches("0?"));
    }

    private boolean isOfAsked(Tree object) {
        return object.list("metadata", "ownerReferences").stream()
                .map(owner -> owner.text("kind").equals(ResourceKind.REPLICA_SET.kind())
                        ? HASH.matcher(owner.text("name")).replaceFirst("")
                        : owner.text("name"))
                .anyMatch(workload -> asked.equals(workload) || asked.startsWith(workload + "-"));
    }

    /** A dump has only the present run's. */
    @Override
    public Optional<String> log(Pod pod, Container container) {
        SecretValues own = secrets.get(pod.subject().qualifiedName());
        return container.isRunning() || own == null
                ? Optional.empty()
                : logs.of(pod.subject(), container.name()).map(own::maskIn);
    }

    @Override
    public List<Tree> revisions(ObjectRef workload) {
        return revisions.values().stream()
                .filter(one -> workload.isIn(one.text("metadata", "namespace")))
                .toList();
    }

    @Override
    public Optional<Tree> whole(Pod pod) {
        return Optional.ofNullable(pods.get(pod.subject().qualifiedName()));
    }
}
