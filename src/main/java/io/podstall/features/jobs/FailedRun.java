package io.podstall.features.jobs;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.ShownFailure;
import io.podstall.core.detect.Suspicion;
import io.podstall.features.admission.AdmissionModule;
import io.podstall.features.start.StartModule;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Labelled;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Job;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A Job that has given up.
 *
 * @param pod the last of its pods that failed, if any is known
 * @param podExists that pod has not been deleted
 */
record FailedRun(Job job, Job.Failure failure, @Nullable Pod pod, boolean podExists) {
    private static final String DISRUPTED =
            "Its last pod was stopped from outside, as when a node shuts down. Run the Job again. A podFailurePolicy that ignores "
                    + "DisruptionTarget keeps such pods from counting as failures.";

    /** Whether the pod shows why a Job might give up. */
    static boolean showsFailure(Pod pod) {
        return pod.phase() == Phase.FAILED
                || ShownFailure.stageOf(pod) != null
                || failedContainer(pod).isPresent();
    }

    /** A sidecar is killed whenever the others end, so it counts last. */
    private static Optional<Container> failedContainer(Pod pod) {
        return pod.containers().stream()
                .filter(container -> container.lastRun() != null
                        && container.lastRun().ran()
                        && container.lastRun().exitCode() != 0)
                .min(Comparator.comparing((Container container) ->
                                !requireNonNull(container.lastRun()).isOutOfMemory())
                        .thenComparing(
                                container -> container.init() && container.restart() == Container.Restart.ALWAYS));
    }

    /** A failure that another kind explains is reported as that kind, so that it raises no second alert. */
    Suspicion suspicion(Subject subject, Classifier classifier, Instant until) {
        List<Evidence> gaveUp = List.of(gaveUp());
        if (pod != null) {
            Optional<Finding> ending = AdmissionModule.findingFor(pod, subject).filter(found -> !ranOutOfTime());
            if (ending.isPresent()) {
                return new Suspicion(ending.get().adding(gaveUp, Map.of()), failure.at(), until);
            }
            Optional<Finding> start = StartModule.findingFor(pod, subject, classifier);
            if (start.isPresent()) {
                // Until then the pod has a finding of its own.
                Instant due =
                        podExists ? pod.lastChangeAt().plus(Suspicion.LINGER).minusSeconds(30) : failure.at();
                return new Suspicion(start.get().adding(gaveUp, Map.of()), due, until);
            }
        }
        return new Suspicion(finding(subject), failure.at(), until);
    }

    private Evidence gaveUp() {
        return Evidence.seen("Job " + job.subject().name() + " has failed"
                + (failure.reason().isEmpty() ? "" : " (" + failure.reason() + ")")
                + Evidence.detail(failure.message()));
    }

    private boolean ranOutOfTime() {
        return failure.reason().equals("DeadlineExceeded")
                || (pod != null && pod.status().reason().equals("DeadlineExceeded"));
    }

    private Finding finding(Subject subject) {
        Optional<Container> failed = Optional.ofNullable(pod).flatMap(FailedRun::failedContainer);
        Map<String, String> details = new TreeMap<>(Map.of("job", job.subject().name()));
        List<Evidence> evidence = new ArrayList<>(List.of(gaveUp()));
        if (pod != null) {
            details.put("pod", pod.subject().qualifiedName());
            evidence.addAll(howItEnded(pod, failed));
        }
        failed.map(Container::lastRun).ifPresent(run -> details.put("exitCode", Integer.toString(run.exitCode())));
        // Jobs that one controller made are one workload, and so one incident.
        String name = job.owner().name().isEmpty()
                ? job.subject().name()
                : job.owner().name();
        Workload workload = new Workload(
                subject.namespace(),
                ResourceKind.JOB.kind(),
                name,
                job.subject().name(),
                null);
        NextCommand next = pod != null && podExists
                ? new NextCommand("{kubectl} logs {argument} --all-containers", pod.name())
                : new NextCommand(
                        "{kubectl} describe job {argument}", job.subject().name());
        Finding finding = Finding.of(
                        JobsModule.KIND,
                        cause(failed),
                        subject,
                        null,
                        failure.at(),
                        List.copyOf(evidence),
                        Collections.unmodifiableMap(details),
                        new Suspects(Blame.Kind.WORKLOAD, false, workload, null))
                .with(next, new Labelled(labels()));
        return wasDisrupted() && !ranOutOfTime() ? finding.withAdvice(DISRUPTED) : finding;
    }

    /** However its program then ended, that was not its own doing. */
    private boolean wasDisrupted() {
        return pod != null
                && (!pod.status().conditions().disruptedBecause().isEmpty()
                        || pod.status().reason().equals("Terminated"));
    }

    private Map<String, String> labels() {
        return job.labels().isEmpty() && pod != null ? pod.traits().labels() : job.labels();
    }

    private JobCause cause(Optional<Container> failed) {
        if (ranOutOfTime()) {
            return JobCause.DEADLINE_EXCEEDED;
        }
        if (wasDisrupted()) {
            return JobCause.UNKNOWN;
        }
        if (failed.isEmpty()) {
            // A pod failure policy quotes the code that it matched.
            return failure.message().contains("failed with exit code") ? JobCause.EXITED_WITH_ERROR : JobCause.UNKNOWN;
        }
        return requireNonNull(failed.get().lastRun()).isOutOfMemory()
                ? JobCause.OUT_OF_MEMORY
                : JobCause.EXITED_WITH_ERROR;
    }

    private static List<Evidence> howItEnded(Pod pod, Optional<Container> failed) {
        List<Evidence> evidence = new ArrayList<>();
        if (!pod.status().explanation().isEmpty()) {
            evidence.add(Evidence.seen("pod " + pod.name() + ": " + pod.status().explanation()));
        }
        failed.ifPresent(container -> {
            Terminated run = requireNonNull(container.lastRun());
            evidence.add(
                    Evidence.seen("in pod " + pod.name() + ", container " + container.name() + " ended with exit code "
                            + run.exitCode() + " (" + run.reason() + ") after " + Times.format(run.length())));
            if (run.isOutOfMemory()) {
                evidence.add(Evidence.seen(container.detail().memoryLimit().describe()));
            }
        });
        return evidence;
    }
}
