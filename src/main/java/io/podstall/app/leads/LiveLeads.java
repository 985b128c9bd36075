package io.podstall.app.leads;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.app.scan.LabelSelector;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Target;
import io.podstall.codec.Tree;
import io.podstall.features.running.ProgramLog;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.util.List;
import java.util.Optional;

/** Asks a cluster, with the caller's own rights. */
public record LiveLeads(Api api) implements LeadSource {
    private static final int MAX_LOG_BYTES = 1 << 20;
    private static final int FEW_LINES = 20;

    /** A kubelet answers so, and with no error, for a run whose log it has removed. */
    private static final String REMOVED = "unable to retrieve container logs";

    /** Until the next start, the run that ended is the present one. The status may be a moment behind either way. */
    @Override
    public Optional<String> log(Pod pod, Container container) throws KubeException {
        Tree whole = whole(pod).orElse(new Tree(null));
        boolean runs = LeadSource.containerStatusesOf(whole)
                .anyMatch(status -> status.text("name").equals(container.name()) && status.has("state", "running"));
        Optional<String> likelier = read(pod, container, runs);
        Optional<String> text = likelier.isPresent()
                ? likelier
                : read(pod, container, !runs)
                        .filter(other ->
                                !runs || !ProgramLog.of(other).failure().isEmpty());
        return text.map(LeadSource.secretsOf(whole)::maskIn);
    }

    private Optional<String> read(Pod pod, Container container, boolean previous) throws KubeException {
        try {
            byte[] bytes = api.log(pod.subject(), container.name(), previous, ProgramLog.MAX_LINES, MAX_LOG_BYTES);
            // The limit cuts off the end, which says most.
            byte[] tail = bytes.length < MAX_LOG_BYTES
                    ? bytes
                    : api.log(pod.subject(), container.name(), previous, FEW_LINES, MAX_LOG_BYTES);
            return Optional.of(new String(tail, UTF_8)).filter(text -> !text.isBlank() && !text.startsWith(REMOVED));
        } catch (KubeException e) {
            if (e.code() != 400 && e.code() != 404) {
                throw e;
            }
            return Optional.empty();
        }
    }

    @Override
    public List<Tree> revisions(ObjectRef workload) throws KubeException {
        Optional<Tree> object = api.get(Target.of(workload));
        String plural = workload.type() == ObjectRef.Type.DEPLOYMENT
                ? ResourceKind.REPLICA_SET.plural()
                : "controllerrevisions";
        return object.isEmpty()
                ? List.of()
                : api.list(new Target("apps/v1", plural, workload.namespace(), ""), LabelSelector.textOf(object.get()));
    }

    @Override
    public Optional<Tree> whole(Pod pod) throws KubeException {
        return api.get(Target.of(ResourceKind.POD, pod.subject()));
    }

    @Override
    public Optional<String> whyNoLog(Pod pod, Container container) {
        return Optional.of("container " + container.name() + " of " + pod.name()
                + " printed nothing in its failed run, or that log has been removed.");
    }
}
