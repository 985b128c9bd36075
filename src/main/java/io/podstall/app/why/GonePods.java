package io.podstall.app.why;

import io.podstall.app.config.Configuration;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Query;
import io.podstall.core.explain.Explainer;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Tells of a pod from the Events that it has left. */
public final class GonePods {
    private GonePods() {}

    public static List<Event> eventsOf(Connection connection, String namespace, String name) throws KubeException {
        Query query =
                new Query(ResourceKind.EVENT, namespace, "involvedObject.kind=Pod,involvedObject.name=" + name, "");
        try {
            return new Api(connection)
                    .list(query).stream().map(Event.class::cast).toList();
        } catch (KubeException e) {
            if (e.absence().isEmpty()) {
                throw e;
            }
            return List.of();
        }
    }

    /** The last pod that these Events are about. Empty if there are none. */
    public static Optional<GonePod> lastIn(Collection<Event> all, Configuration configuration, Instant now) {
        return all.stream()
                .filter(event -> event.about().kind().equals(ResourceKind.POD.kind()))
                .max(Comparator.comparing(Event::lastSeen))
                .map(Event::about)
                .map(pod -> {
                    List<Event> own = all.stream()
                            .filter(event -> event.about().equals(pod))
                            .sorted(Comparator.comparing(Event::lastSeen))
                            .toList();
                    Explainer explainer = configuration.explainer();
                    own.stream()
                            .filter(event -> !event.reporter().equals(Names.REPORTER))
                            .forEach(event -> explainer.accept(event, now));
                    return new GonePod(pod, own, explainer.finish(), now);
                });
    }
}
