package io.podstall.why;

import io.podstall.detect.Classifier;
import io.podstall.explain.Explainer;
import io.podstall.kube.Api;
import io.podstall.kube.Connection;
import io.podstall.kube.KubeException;
import io.podstall.kube.Query;
import io.podstall.model.Event;
import io.podstall.model.GonePod;
import io.podstall.model.Names;
import io.podstall.model.ResourceKind;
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
    public static Optional<GonePod> lastIn(Collection<Event> all, Classifier classifier, Instant now) {
        return all.stream()
                .filter(event -> event.about().kind().equals(ResourceKind.POD.kind()))
                .max(Comparator.comparing(Event::lastSeen))
                .map(Event::about)
                .map(pod -> {
                    List<Event> own = all.stream()
                            .filter(event -> event.about().equals(pod))
                            .sorted(Comparator.comparing(Event::lastSeen))
                            .toList();
                    Explainer explainer = new Explainer(classifier);
                    own.stream()
                            .filter(event -> !event.reporter().equals(Names.REPORTER))
                            .forEach(event -> explainer.accept(event, now));
                    return new GonePod(pod, own, explainer.finish(), now);
                });
    }
}
