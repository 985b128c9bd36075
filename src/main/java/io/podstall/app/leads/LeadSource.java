package io.podstall.app.leads;

import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.SecretValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A cluster, or what was saved of one. */
public interface LeadSource {
    /** That of its last run that ended, without the pod's own secrets. Empty if it is not to be had. */
    Optional<String> log(Pod pod, Container container) throws KubeException;

    /** Its ReplicaSets or ControllerRevisions, and maybe those of others. */
    List<Tree> revisions(ObjectRef workload) throws KubeException;

    Optional<Tree> whole(Pod pod) throws KubeException;

    /** A note for a container whose log is not to be had, if that is worth saying. */
    default Optional<String> whyNoLog(Pod pod, Container container) {
        return Optional.empty();
    }

    static Stream<Tree> containerStatusesOf(Tree pod) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(field -> pod.list("status", field).stream());
    }

    static SecretValues secretsOf(Tree pod) {
        return SecretValues.of(Stream.of("containers", "initContainers")
                .flatMap(field -> pod.list("spec", field).stream())
                .flatMap(container -> container.list("env").stream())
                .map(variable -> Map.entry(variable.text("name"), variable.text("value"))));
    }
}
