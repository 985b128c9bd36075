package io.podstall.app.rollout;

import io.podstall.app.scan.LabelSelector;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Tree;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.BadInputException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers the objects to wait for, each once. Every method throws {@link BadInputException} if what it is given names none. */
public final class Targets {
    private static final int MAX_TARGETS = 500;
    private static final List<ObjectRef.Type> WORKLOADS = List.of(
            ObjectRef.Type.DEPLOYMENT, ObjectRef.Type.STATEFUL_SET, ObjectRef.Type.DAEMON_SET, ObjectRef.Type.JOB);

    private final String namespace;
    private final Set<ObjectRef> objects = new LinkedHashSet<>();

    /** The namespace is for objects that name none. */
    public Targets(String namespace) {
        this.namespace = namespace;
    }

    public static ObjectRef parse(String argument) {
        ObjectRef named = ObjectRef.parse(argument);
        if (!argument.contains("/") || Rollout.of(named.type(), new Tree(null)).isEmpty()) {
            throw new BadInputException(
                    "\"" + argument + "\" does not roll out; name a deploy/, sts/, ds/, job/ or pod/");
        }
        return named;
    }

    public void add(ObjectRef object) {
        objects.add(object.namespace().isEmpty() ? object.in(namespace) : object);
        if (objects.size() > MAX_TARGETS) {
            throw new BadInputException("there are more than " + MAX_TARGETS + " objects to wait for");
        }
    }

    /** Takes any object of a manifest, and keeps those that roll out. */
    public void addManifest(String kind, Tree object) {
        Stream.concat(WORKLOADS.stream(), Stream.of(ObjectRef.Type.POD))
                .filter(type ->
                        type.kind.equals(kind) && object.text("apiVersion").equals(type.apiVersion))
                .forEach(type -> {
                    if (!object.has("metadata", "name")) {
                        throw new BadInputException("a " + kind
                                + " has no name; give what kubectl create -o yaml prints, which has the generated one");
                    }
                    add(new ObjectRef(type, object.text("metadata", "namespace"), object.text("metadata", "name")));
                });
    }

    /** A CronJob's runs carry its labels, and are no part of a release. */
    public void addSelected(Api api, LabelSelector selector) throws KubeException {
        List<ObjectRef> selected = new ArrayList<>();
        for (ObjectRef.Type type : WORKLOADS) {
            api.list(Target.of(new ObjectRef(type, namespace, "")), selector.text()).stream()
                    .filter(object -> object.list("metadata", "ownerReferences").stream()
                            .noneMatch(owner -> owner.text("kind").equals(ResourceKind.CRON_JOB.kind())))
                    .forEach(object -> selected.add(new ObjectRef(type, namespace, object.text("metadata", "name"))));
        }
        if (selected.isEmpty()) {
            throw new BadInputException("no Deployment, StatefulSet, DaemonSet or Job in namespace " + namespace
                    + " has the labels " + selector.text());
        }
        selected.forEach(this::add);
    }

    public List<ObjectRef> all() {
        if (objects.isEmpty()) {
            throw new BadInputException("the input holds no Deployment, StatefulSet, DaemonSet, Job or Pod");
        }
        return List.copyOf(objects);
    }
}
