package io.podstall.features.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Job;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What was seen of Jobs and their pods, and may since have been deleted. */
final class JobMemory {
    private static final int MAX_PODS = 2000;
    private static final int MAX_JOBS = 5000;
    private static final int MAX_CRON_JOBS = 50_000;

    /** Two show whether a failure is the first. */
    private static final int RUNS_KEPT = 2;

    private static final Set<String> FAILURES = Set.of(
            "BackoffLimitExceeded",
            "DeadlineExceeded",
            "PodFailurePolicy",
            "FailedIndexes",
            "MaxFailedIndexesExceeded");
    private static final Pattern SAW_FAILURE = Pattern.compile("Saw completed job: (\\S+), \\w+: Failed");
    private static final Subject NO_OWNER = new Subject("", "", "", "");

    // Each is by the qualified name of a Job, or of a CronJob.
    private final Cache<String, Pod> deletedPods = bounded(MAX_PODS);
    private final Cache<String, Job> reported = bounded(MAX_JOBS);
    private final Cache<String, List<Job>> pastFailures = bounded(MAX_JOBS);
    private final Cache<String, Instant> successes = bounded(MAX_CRON_JOBS);

    private static <T> Cache<String, T> bounded(int size) {
        return Caffeine.newBuilder().maximumSize(size).executor(Runnable::run).build();
    }

    /** The Job that the Event says has failed, as far as the Event shows it. */
    static Optional<Job> failedJobIn(Event event) {
        Subject about = event.about();
        if (about.kind().equals(ResourceKind.JOB.kind()) && FAILURES.contains(event.reason())) {
            return Optional.of(
                    failed(about, NO_OWNER, new Job.Failure(event.reason(), event.message(), event.lastSeen())));
        }
        if (!event.reason().equals("SawCompletedJob")) {
            return Optional.empty();
        }
        return SAW_FAILURE
                .matcher(event.message())
                .results()
                .findFirst()
                .map(found -> failed(
                        new Subject(ResourceKind.JOB.kind(), about.namespace(), found.group(1), ""),
                        about,
                        new Job.Failure("", "", event.lastSeen())));
    }

    private static Job failed(Subject subject, Subject owner, Job.Failure failure) {
        return new Job(subject, Times.UNKNOWN, owner, false, false, failure, Map.of());
    }

    /** A Job deletes its pod when it gives up, unless its restart policy is Never. */
    void podDeleted(Pod pod) {
        deletedPods
                .asMap()
                .merge(
                        pod.namespace() + "/" + pod.workload().controllerName(),
                        pod,
                        (held, other) -> held.createdAt().isAfter(other.createdAt()) ? held : other);
    }

    @Nullable
    Pod deletedPodOf(Job job) {
        return deletedPods.getIfPresent(job.subject().qualifiedName());
    }

    void reported(Job job) {
        reported.put(job.subject().qualifiedName(), job);
    }

    /** The failure that an Event last told of under this name. */
    @Nullable
    Job reported(String name) {
        return reported.getIfPresent(name);
    }

    Set<String> reportedNames() {
        return reported.asMap().keySet();
    }

    void runFailed(Job run) {
        // The Job itself says more than an Event of it.
        List<Job> runs = Stream.concat(Stream.of(run), failedRunsOf(run.owner().qualifiedName()).stream())
                .collect(Collectors.toMap(
                        job -> job.subject().name(),
                        job -> job,
                        (first, second) -> Times.isKnown(first.createdAt()) ? first : second))
                .values()
                .stream()
                .sorted(Comparator.comparing(JobMemory::failedAt).reversed())
                .limit(RUNS_KEPT)
                .toList();
        pastFailures.put(run.owner().qualifiedName(), runs);
    }

    /** The latest few, newest first. */
    List<Job> failedRunsOf(String cronJob) {
        return requireNonNullElse(pastFailures.getIfPresent(cronJob), List.of());
    }

    void runSucceeded(Job run) {
        successes.asMap().merge(run.owner().qualifiedName(), run.createdAt(), Times::latest);
    }

    /** When the latest run that succeeded was created. */
    Instant lastSuccessOf(String cronJob) {
        return requireNonNullElse(successes.getIfPresent(cronJob), Times.UNKNOWN);
    }

    static Instant failedAt(Job job) {
        return requireNonNull(job.failure()).at();
    }
}
