package io.podstall.features.deletion;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Store;
import io.podstall.features.volumes.Claim;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the namespaces and claims that are being deleted. A pod that is on its way out holds them too, but that is its own finding. */
final class TerminatingReconciler extends Reconciler<TerminatingReconciler.Key> {
    /** How long their controllers may take to notice that the last pod has gone. */
    private static final Duration CATCH_UP = Duration.ofMinutes(2);

    record Key(ResourceKind kind, String qualifiedName) {}

    private final Function<String, Duration> tolerances;
    private final Store<Namespace> namespaces;
    private final Store<Claim> claims;
    private final Index<String> deletedPods;

    /** Has an entry for each that is being deleted: when a pod that held it last went. */
    private final Map<Key, Instant> podWentAt = new HashMap<>();

    /** Made only once a claim is overdue, which in most clusters none ever is. */
    private @Nullable Index<String> podsByClaim;

    TerminatingReconciler(ModuleContext context, Function<String, Duration> tolerances) {
        super(context, ResourceKind.NAMESPACE, ResourceKind.CLAIM);
        this.tolerances = tolerances;
        namespaces = cluster.store(ResourceSpec.NAMESPACES);
        claims = cluster.store(VolumesModule.CLAIMS);
        deletedPods = Index.ofPods(cluster.pods, pod -> pod.deletion() == null ? List.of() : List.of(pod.namespace()));
        namespaces.onChange(
                (before, after) -> changed(requireNonNullElse(after, before), after != null && after.deleting()));
        claims.onChange(
                (before, after) -> changed(requireNonNullElse(after, before), after != null && after.deleting()));
        cluster.pods.onChange((before, after) -> {
            if (!podWentAt.isEmpty()) {
                podChanged(requireNonNullElse(after, before), after == null);
            }
        });
    }

    private void changed(Resource object, boolean deleting) {
        Key key = new Key(object.kind(), object.subject().qualifiedName());
        if (deleting) {
            podWentAt.putIfAbsent(key, Times.UNKNOWN);
            enqueue(key);
        } else if (podWentAt.remove(key) != null) {
            forget(key);
        }
    }

    private void podChanged(Pod pod, boolean gone) {
        Stream.concat(
                        Stream.of(new Key(ResourceKind.NAMESPACE, pod.namespace())),
                        VolumesModule.claimsOf(pod).map(name -> new Key(ResourceKind.CLAIM, name)))
                .filter(podWentAt::containsKey)
                .forEach(key -> {
                    if (gone) {
                        podWentAt.put(key, time.now());
                    }
                    enqueue(key);
                });
    }

    @Override
    protected Result reconcile(Key key) {
        Optional<Finding> finding = key.kind() == ResourceKind.NAMESPACE ? ofNamespace(key) : ofClaim(key);
        return new Result(finding
                .map(found -> new Suspicion(
                        found.with(StaysOpen.WHILE_SUSPECTED), due(key, found.namespace(), found.since())))
                .stream()
                .toList());
    }

    private Instant due(Key key, String namespace, Instant requestedAt) {
        Duration tolerance = tolerances.apply(namespace);
        return Times.latest(
                requestedAt.plus(tolerance),
                requireNonNull(podWentAt.get(key)).plus(Durations.clamp(tolerance, Duration.ZERO, CATCH_UP)));
    }

    private Optional<Finding> ofNamespace(Key key) {
        Namespace namespace = requireNonNull(namespaces.get(key.qualifiedName()));
        Namespace.Deletion deletion = requireNonNull(namespace.deletion());
        boolean waitsForPods = !deletedPods.get(key.qualifiedName()).isEmpty()
                && BlockedNamespace.causeOf(deletion) != BlockCause.API_UNAVAILABLE;
        return waitsForPods ? Optional.empty() : Optional.of(BlockedNamespace.finding(namespace.subject(), deletion));
    }

    private Optional<Finding> ofClaim(Key key) {
        Claim claim = requireNonNull(claims.get(key.qualifiedName()));
        Claim.Deletion deletion = requireNonNull(claim.deletion());
        Instant overdueAt =
                deletion.requestedAt().plus(tolerances.apply(claim.subject().namespace()));
        if (time.now().isBefore(overdueAt)) {
            enqueueBy(key, overdueAt);
            return Optional.empty();
        }
        List<Pod> users = usersOf(key.qualifiedName());
        List<Pod> staying = users.stream().filter(pod -> pod.deletion() == null).toList();
        return staying.isEmpty() && !users.isEmpty()
                ? Optional.empty()
                : Optional.of(BlockedClaim.finding(claim.subject(), deletion, staying));
    }

    private List<Pod> usersOf(String claim) {
        if (podsByClaim == null) {
            podsByClaim = Index.ofPods(
                    cluster.pods, pod -> VolumesModule.claimsOf(pod).toList());
        }
        return podsByClaim.get(claim).stream()
                .map(uid -> requireNonNull(cluster.pods.find(uid)))
                .filter(Pod::isScheduled)
                .toList();
    }
}
