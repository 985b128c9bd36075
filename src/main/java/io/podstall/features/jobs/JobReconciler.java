package io.podstall.features.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.engine.Store;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harm;
import io.podstall.model.objects.Job;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the Jobs that have failed. Those of a CronJob are judged together, as its runs. */
final class JobReconciler extends Reconciler<JobReconciler.Key> {
    /** How long a failure is news, where no later run can end it. */
    private static final Duration NEWS_FOR = Duration.ofHours(6);

    /** Without its CronJob, nothing shows that a later run has succeeded and been deleted. */
    private static final Duration UNCONFIRMED_FOR = Duration.ofHours(25);

    /** A Job and its pods come on separate streams. */
    private static final Duration SETTLE = Duration.ofSeconds(2);

    private static final Duration LOOK_AGAIN = Duration.ofMinutes(1);

    record Key(boolean isCronJob, String qualifiedName) {
        static Key of(Job job) {
            return isRun(job)
                    ? new Key(true, job.owner().qualifiedName())
                    : new Key(false, job.subject().qualifiedName());
        }
    }

    private final Store<Job> jobs;
    private final Store<CronJob> cronJobs;
    private final JobMemory memory = new JobMemory();

    JobReconciler(ModuleContext context) {
        super(context);
        jobs = cluster.store(JobsModule.JOBS);
        cronJobs = cluster.store(JobsModule.CRON_JOBS);
        jobs.keep(JobReconciler::isFailed);
        jobs.onChange((before, after) ->
                Stream.of(before, after).filter(JobReconciler::isFailed).forEach(this::failed));
        jobs.onSkipped(job -> {
            if (job.succeeded() && isRun(job)) {
                memory.runSucceeded(job);
                enqueueIfFailing(job.owner().qualifiedName());
            }
        });
        jobs.onCompleteness(() -> memory.reportedNames().forEach(name -> enqueue(new Key(false, name))));
        cronJobs.onChange((before, after) -> {
            String name = requireNonNullElse(after, before).subject().qualifiedName();
            if (Stream.of(before, after)
                    .anyMatch(one -> one != null && one.discardedFailure().isPresent())) {
                enqueueBy(new Key(true, name), time.now().plus(SETTLE));
            }
            enqueueIfFailing(name);
        });
        cluster.pods.onChange(this::podChanged);
        context.onEvent(event -> JobMemory.failedJobIn(event).ifPresent(job -> {
            if (!isRun(job)) {
                memory.reported(job);
            }
            failed(job);
        }));
    }

    private static boolean isRun(Job job) {
        return job.owner().kind().equals(ResourceKind.CRON_JOB.kind());
    }

    /** The failures of an image cache's Jobs are the cache's. */
    private static boolean isFailed(@Nullable Job job) {
        return job != null && job.failure() != null && !job.owner().kind().startsWith(ResourceKind.IMAGE_CACHE.kind());
    }

    private void failed(Job job) {
        if (isRun(job)) {
            memory.runFailed(job);
        }
        enqueueBy(Key.of(job), time.now().plus(SETTLE));
    }

    private void enqueueIfFailing(String cronJob) {
        if (!memory.failedRunsOf(cronJob).isEmpty()) {
            enqueue(new Key(true, cronJob));
        }
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod pod = requireNonNullElse(after, before);
        if (!pod.workload().isJob() || pod.workload().imageCache() != null) {
            return;
        }
        // How a pod ends once it has been deleted is no fault of its own.
        if (before != null
                && before.deletion() == null
                && (after == null || after.deletion() != null)
                && FailedRun.showsFailure(before)) {
            memory.podDeleted(before);
        }
        String name = pod.namespace() + "/" + pod.workload().controllerName();
        Job job = jobs.covers(name) || jobs.get(name) != null ? jobs.get(name) : memory.reported(name);
        if (job != null && isFailed(job)) {
            enqueueBy(Key.of(job), time.now().plus(SETTLE));
        }
    }

    @Override
    protected Result reconcile(Key key) {
        Optional<Suspicion> suspicion = key.isCronJob() ? ofCronJob(key.qualifiedName()) : ofJob(key.qualifiedName());
        return new Result(suspicion.stream().toList());
    }

    private Optional<Suspicion> ofJob(String name) {
        Job job = jobs.get(name);
        if (job == null && !jobs.isListed()) {
            return Optional.ofNullable(memory.reported(name)).flatMap(this::ofEventAlone);
        }
        if (job == null || !isFailed(job) || isRun(job)) {
            return Optional.empty();
        }
        Suspicion suspicion =
                judge(runOf(job), job.subject(), JobMemory.failedAt(job).plus(NEWS_FOR));
        return Optional.of(
                job.owner().name().isEmpty()
                        ? suspicion
                        : asMinor(suspicion, "its " + job.owner().kind() + " may expect some of its Jobs to fail"));
    }

    /** Only a pod that is still there shows that the Job has not been deleted, and only its name whether a CronJob made it. */
    private Optional<Suspicion> ofEventAlone(Job job) {
        FailedRun run = runOf(job);
        Pod pod = run.pod();
        if (pod == null || !run.podExists() || pod.workload().imageCache() != null) {
            return Optional.empty();
        }
        Suspicion suspicion = judge(run, job.subject(), run.failure().at().plus(NEWS_FOR));
        if (pod.workload().name().equals(job.subject().name())) {
            return Optional.of(suspicion);
        }
        boolean ranAgain = cluster.pods
                .streamOf(pod.workload())
                .anyMatch(other ->
                        other.phase() == Phase.SUCCEEDED && other.createdAt().isAfter(pod.createdAt()));
        if (ranAgain || !time.now().isBefore(suspicion.until())) {
            return Optional.empty();
        }
        enqueueBy(Key.of(job), time.now().plus(LOOK_AGAIN));
        return Optional.of(asMinor(suspicion, "by its name it is one run of a CronJob"));
    }

    private Optional<Suspicion> ofCronJob(String name) {
        CronJob cronJob = cronJobs.get(name);
        List<Job> failures = failuresOf(name, cronJob);
        if (failures.isEmpty()) {
            return Optional.empty();
        }
        Job latest = failures.get(0);
        Suspicion suspicion =
                judge(runOf(latest), cronJob == null ? latest.owner() : cronJob.subject(), lastsUntil(latest, cronJob));
        Instant lastSuccess =
                Times.latest(memory.lastSuccessOf(name), cronJob == null ? Times.UNKNOWN : cronJob.succeededAt());
        if (failures.size() == 1 && (cronJob == null || !cronJob.ranInVainBefore(latest.createdAt(), lastSuccess))) {
            return Optional.of(asMinor(suspicion, "no run before it is known to have failed"));
        }
        Evidence again = Evidence.inferred(
                Times.isKnown(lastSuccess)
                        ? "no run has succeeded since " + Times.format(lastSuccess)
                        : "no run of it is known to have succeeded");
        return Optional.of(suspicion.with(suspicion.finding().adding(List.of(again), Map.of())));
    }

    /** The runs that have failed since the last success, newest first. None if somebody has deleted the last, and so has seen it. */
    private List<Job> failuresOf(String name, @Nullable CronJob cronJob) {
        List<Job> seen = memory.failedRunsOf(name);
        List<Job> known = seen.isEmpty() && cronJob != null
                ? cronJob.discardedFailure().stream().toList()
                : seen;
        List<Job> failures =
                known.stream().filter(run -> followsLastSuccess(run, cronJob)).toList();
        boolean dismissed = !failures.isEmpty()
                && jobs.get(failures.get(0).subject().qualifiedName()) == null
                && (cronJob == null || !cronJob.hasDiscarded(JobMemory.failedAt(failures.get(0)), time.now()));
        return dismissed ? List.of() : failures;
    }

    private boolean followsLastSuccess(Job run, @Nullable CronJob cronJob) {
        Instant failedAt = JobMemory.failedAt(run);
        boolean laterRunSucceeded =
                memory.lastSuccessOf(run.owner().qualifiedName()).isAfter(Times.orElse(run.createdAt(), failedAt));
        return !laterRunSucceeded
                && (cronJob == null
                        || !Times.latest(cronJob.createdAt(), cronJob.succeededAt())
                                .isAfter(failedAt));
    }

    private Instant lastsUntil(Job run, @Nullable CronJob cronJob) {
        String name = run.owner().qualifiedName();
        if (cronJob == null ? cronJobs.covers(name) : cronJob.suspended()) {
            return JobMemory.failedAt(run).plus(NEWS_FOR);
        }
        boolean successWouldShow = cronJob != null || Times.isKnown(memory.lastSuccessOf(name));
        return successWouldShow ? Times.NEVER : JobMemory.failedAt(run).plus(UNCONFIRMED_FOR);
    }

    /** What an ignored pod's Job does is ignored too. */
    private Suspicion judge(FailedRun run, Subject subject, Instant until) {
        Suspicion suspicion = run.suspicion(subject, context.settings.classifier(), until);
        Pod pod = run.pod();
        return pod != null && context.ignores(pod, suspicion.finding().kind())
                ? new Suspicion(suspicion.finding(), Times.NEVER, until)
                : suspicion;
    }

    private static Suspicion asMinor(Suspicion suspicion, String why) {
        Finding finding = suspicion.finding();
        List<Evidence> evidence = List.of(Evidence.inferred(why + ", so its severity is info"));
        return finding.kind().equals(JobsModule.KIND)
                ? suspicion.with(finding.adding(evidence, Map.of()).with(Harm.MINOR))
                : suspicion;
    }

    /** A name can be used again, as a Helm hook's is, so only pods from the Job's own lifetime count. */
    private FailedRun runOf(Job job) {
        Job.Failure failure = requireNonNull(job.failure());
        Subject subject = job.subject();
        Stream<Pod> present = cluster.pods
                .streamOfJob(new Workload(subject.namespace(), subject.kind(), "", subject.name(), null))
                .filter(pod ->
                        FailedRun.showsFailure(pod) && (pod.deletion() == null || memory.deletedPodOf(job) == null));
        Pod last = Stream.concat(present, Stream.ofNullable(memory.deletedPodOf(job)))
                .filter(pod -> !pod.createdAt().isBefore(job.createdAt())
                        && !pod.createdAt().isAfter(failure.at()))
                // A Job that gives up deletes the pods that still run, and how those end says nothing.
                .max(Comparator.comparing((Pod pod) -> pod.deletion() == null)
                        .thenComparing(Pod::createdAt)
                        .thenComparing(Pod::name))
                .orElse(null);
        Pod existing = last == null ? null : cluster.pods.find(last.uid());
        return new FailedRun(job, failure, last, existing != null && existing.deletion() == null);
    }
}
