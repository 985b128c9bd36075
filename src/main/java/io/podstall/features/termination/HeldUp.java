package io.podstall.features.termination;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Store;
import io.podstall.features.volumes.Claim;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Adds to a stuck pod's finding what cannot go on until the pod has gone. */
final class HeldUp implements Detector {
    private final Detector stuck;
    private final Store<Namespace> namespaces;
    private final Store<Claim> claims;

    HeldUp(ModuleContext context, Detector stuck) {
        this.stuck = stuck;
        namespaces = context.cluster.store(ResourceSpec.NAMESPACES);
        claims = context.cluster.store(VolumesModule.CLAIMS);
        Index<String> deleted = Index.ofPods(
                context.cluster.pods,
                pod -> pod.deletion() == null
                        ? List.of()
                        : Stream.concat(Stream.of(pod.namespace()), VolumesModule.claimsOf(pod))
                                .toList());
        namespaces.onChange((before, after) -> context.enqueuePods(
                deleted.get(requireNonNullElse(after, before).subject().name())));
        claims.onChange((before, after) -> context.enqueuePods(
                deleted.get(requireNonNullElse(after, before).subject().qualifiedName())));
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        return stuck.inspect(view).map(suspicion -> {
            List<String> held = heldUpBy(view.pod());
            if (held.isEmpty()) {
                return suspicion;
            }
            List<Evidence> evidence = List.of(Evidence.inferred("it holds up " + String.join(" and ", held)));
            Finding finding = suspicion.finding().adding(evidence, Map.of("holdsUp", String.join(", ", held)));
            return suspicion.with(finding);
        });
    }

    private List<String> heldUpBy(Pod pod) {
        List<String> held = new ArrayList<>();
        Namespace namespace = namespaces.get(pod.namespace());
        if (namespace != null && namespace.deleting()) {
            held.add("the deletion of namespace " + pod.namespace());
        }
        VolumesModule.claimsOf(pod)
                .flatMap(name -> Stream.ofNullable(claims.get(name)))
                .filter(Claim::deleting)
                .forEach(claim ->
                        held.add("the deletion of claim " + claim.subject().name()));
        if (held.isEmpty() && pod.workload().isStatefulSet()) {
            held.add("any replacement, which needs its name");
        }
        return held;
    }
}
