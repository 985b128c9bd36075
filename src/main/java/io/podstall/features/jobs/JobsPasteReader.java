package io.podstall.features.jobs;

import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedObject;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the Job controller's word that a Job has failed. Only its pods could say why. */
record JobsPasteReader(Clues clues) implements PasteReader {
    private static final Pattern OUT_OF_TIME = Pattern.compile("Job was active longer than specified deadline");
    private static final Pattern GAVE_UP = Pattern.compile(
            "Job has (reached the specified backoff limit|failed indexes|exceeded the specified maximal number of failed indexes)|Saw completed job: \\S+ \\w+: Failed");
    private static final Pattern FAILED_BY_RULE = Pattern.compile("failed with exit code \\d+ matching FailJob rule");

    @Override
    public Optional<Meaning> read(PastedMessage message) {
        return causeIn(message.text())
                .map(cause -> new Meaning.Fault(
                        JobsModule.KIND,
                        cause,
                        new Subject(ResourceKind.JOB.kind(), "", "", ""),
                        List.of(Evidence.seen(message.text()))));
    }

    @Override
    public boolean readOther(PastedObject object) {
        Optional<Event> failure = object.events().stream()
                .filter(event -> causeIn(event.message()).isPresent())
                .max(Comparator.comparing(Event::lastSeen));
        failure.ifPresent(event -> clues.add(
                JobsModule.KIND,
                causeIn(event.message()).orElseThrow(),
                object.is(ResourceKind.CRON_JOB)
                        ? object.subject()
                        : new Subject(
                                ResourceKind.JOB.kind(),
                                object.subject().namespace(),
                                object.subject().name(),
                                ""),
                List.of(Evidence.seen(event))));
        // Rows that name nothing may be those of its pod too.
        return failure.isPresent() && !object.is(ResourceKind.POD);
    }

    private static Optional<JobCause> causeIn(String message) {
        if (OUT_OF_TIME.matcher(message).find()) {
            return Optional.of(JobCause.DEADLINE_EXCEEDED);
        }
        if (FAILED_BY_RULE.matcher(message).find()) {
            return Optional.of(JobCause.EXITED_WITH_ERROR);
        }
        return Optional.of(JobCause.UNKNOWN)
                .filter(cause -> GAVE_UP.matcher(message).find());
    }
}
