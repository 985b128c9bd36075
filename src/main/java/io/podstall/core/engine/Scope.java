package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What is examined: the whole cluster, or with {@code -n} one namespace. */
public record Scope(
        Map<ResourceKind, ResourceSpec<?>> resources,
        @Nullable String namespace) {
    /** The kinds to read from a cluster. The sink is told of those that this scope leaves out. */
    public List<ResourceKind> kindsToRead(boolean watching, Consumer<Change> sink) {
        List<ResourceKind> kinds = new ArrayList<>();
        resources.forEach((kind, spec) -> {
            boolean wanted = switch (spec.read()) {
                case ALWAYS -> true;
                case ONE_SHOT -> namespace == null || !watching;
                case WHOLE_CLUSTER -> namespace == null;
                case FOR_UNBOUND_CLAIMS -> false;
            };
            if (wanted) {
                kinds.add(kind);
            } else if (spec.read() != ResourceSpec.Read.FOR_UNBOUND_CLAIMS) {
                sink.accept(new Change.Unavailable(kind, Absence.ONE_NAMESPACE));
            }
        });
        return kinds;
    }

    /** As much of the object as is in scope. */
    public Optional<Resource> narrow(Resource object) {
        if (namespace == null) {
            return Optional.of(object);
        }
        if (object instanceof NodeReport report) {
            return Optional.of(report.onlyIn(namespace));
        }
        if (object instanceof Namespace other && !other.subject().name().equals(namespace)) {
            return Optional.empty();
        }
        boolean wanted = object.kind().namespaced()
                ? object.subject().namespace().equals(namespace)
                : requireNonNull(resources.get(object.kind())).read() != ResourceSpec.Read.WHOLE_CLUSTER;
        return wanted ? Optional.of(object) : Optional.empty();
    }
}
