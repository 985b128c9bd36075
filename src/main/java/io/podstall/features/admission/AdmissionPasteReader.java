package io.podstall.features.admission;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedPod;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

record AdmissionPasteReader(Clues clues) implements PasteReader {
    private static final Pattern REJECTION = Pattern.compile(
            "\\b(OutOf[a-z][\\w./-]*|UnexpectedAdmissionError|TopologyAffinityError|SMTAlignmentError|SysctlForbidden)\\b|Predicate (\\w+) failed");
    private static final Pattern UNNAMED_REJECTION = Pattern.compile(
            "Pod was rejected|Node didn't have enough resource|Allocate failed due to|The node had condition|Predicate failed on Pod|Failed to admit pod|Pod admission denied");

    @Override
    public Optional<String> eventReason(PastedMessage message) {
        Matcher named = REJECTION.matcher(message.text());
        if (named.find()) {
            return Optional.of(requireNonNullElse(named.group(1), named.group(2)));
        }
        if (UNNAMED_REJECTION.matcher(message.text()).find()) {
            return Optional.of("UnexpectedAdmissionError");
        }
        return Optional.of(Ending.EVICTED)
                .filter(reason ->
                        EndingCause.of(EndingCause.EVICTIONS, message.text()).isKnown());
    }

    @Override
    public boolean read(PastedPod pasted) {
        Pod pod = pasted.pod();
        List<Event> events = pasted.view().events().all();
        // The Event of a rejection has the reason and the message of the status, which a row of a table lacks.
        Optional<Ending> ending = events.stream()
                .filter(event -> !pod.isReady() && pod.status().message().isEmpty())
                .flatMap(event ->
                        Ending.rejected(pod, event.reason(), event.message()).or(() -> Ending.of(pod, event)).stream())
                .findFirst()
                .or(() -> Ending.of(pod));
        ending.ifPresent(found -> clues.add(
                pasted,
                found.finding(pod.subject(), null, Times.UNKNOWN, List.of(Evidence.seen(found.message())), false)));
        return ending.isPresent();
    }
}
