package io.podstall.features.creation;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedObject;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

record CreationPasteReader(Clues clues) implements PasteReader {
    @Override
    public Optional<String> eventReason(PastedMessage message) {
        return Optional.of(CreateFailure.FAILED)
                .filter(reason -> CreationModule.tellsOfFailure(message.text())
                        || message.text().matches("(?s).*\\bFailedCreate\\b.*"));
    }

    @Override
    public boolean readOther(PastedObject object) {
        List<Event> events = object.events();
        Optional<Event> failure = events.stream()
                .filter(event -> event.reason().equals(CreateFailure.FAILED) || CreationModule.isFailure(event))
                .max(Comparator.comparing(Event::lastSeen))
                .or(() -> Optional.of(object)
                        .filter(workload -> workload.reportsReplicaFailure() || workload.hasNoPods())
                        .map(CreationPasteReader::standing));
        if (failure.isEmpty()) {
            return false;
        }
        Instant created = events.stream()
                .filter(CreationModule::isSuccess)
                .map(Event::lastSeen)
                .reduce(Times.UNKNOWN, Times::latest);
        boolean standing = failure.get().id().isEmpty() || object.reportsReplicaFailure();
        CreateFailure.Attempts attempts =
                new CreateFailure.Attempts(failure.get(), created, false, standing, Map.of(), Times.UNKNOWN);
        new CreateFailure(Duration.ZERO)
                .inspect(attempts, List.of())
                .filter(suspicion -> !object.lacksNothing())
                .map(Suspicion::finding)
                .ifPresent(finding -> clues.add(Meaning.Fault.of(
                        finding, object.subject(), finding.evidence().subList(0, 1))));
        return true;
    }

    private static Event standing(PastedObject object) {
        String message = !object.replicaFailure().isEmpty()
                ? object.replicaFailure()
                : object.reportsReplicaFailure()
                        ? "ReplicaFailure; the Events of its ReplicaSet say why"
                        : "it wants pods and has none; its Events, or its ReplicaSet's, say why";
        return new Event("", object.subject(), "", "", CreateFailure.FAILED, message, Times.UNKNOWN, Times.UNKNOWN, 1);
    }
}
