package io.podstall.features.regression;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Observer;
import io.podstall.core.engine.Reconciler;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Remembered;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps each pod's regression open while it lasts, and for a while after. */
final class RegressionReconciler extends Reconciler<String> {
    /** Findings that outlive their fault are not bounded by the size of the cluster, so the oldest give way. */
    static final int MAX_LINGERING = 20_000;

    /** For how long a regression that has not healed is passed on to other replicas. */
    private static final Duration LONGEST_HANDOVER = Duration.ofDays(1);

    private static final class Case {
        Regression latest;
        Pod pod;
        int count;
        Instant since = Times.UNKNOWN;
        String outcome = "";
        Instant until = Times.NEVER;

        Case(Regression latest, Pod pod) {
            this.latest = latest;
            this.pod = pod;
        }
    }

    private final Map<String, Case> cases = new HashMap<>();
    private final Set<String> lingering = new LinkedHashSet<>();
    private final Observer observer;

    RegressionReconciler(ModuleContext context) {
        super(context);
        this.observer = context.observer;
        context.onPodUpdate(this::observe);
        cluster.pods.onChange((before, after) -> {
            if (after == null) {
                gone(requireNonNull(before).uid());
            } else if (before == null) {
                Regression.shownBy(after).ifPresent(regression -> found(regression, after));
            }
        });
    }

    @Override
    protected boolean needsCurrentState() {
        return false;
    }

    /** Must see every update of a pod, in order. */
    private void observe(Pod before, Pod after) {
        if (before.phase() == Phase.RUNNING && after.phase() == Phase.PENDING) {
            observer.noticed(new ReturnToPending());
        }
        Case open = cases.get(after.uid());
        boolean lasting = open != null && open.outcome.isEmpty();
        Regression regression = Regression.between(before, after).orElse(null);
        if (regression != null && !(open != null && lasting && regression.undoes(open.latest))) {
            Case next = cases.computeIfAbsent(after.uid(), uid -> new Case(regression, after));
            next.latest = regression;
            next.pod = after;
            next.count++;
            conclude(next, "");
            observer.noticed(regression);
        } else if (open != null && lasting && open.latest.isHealedIn(after)) {
            boolean aboutPhase = open.latest.container().isEmpty();
            conclude(
                    open,
                    aboutPhase ? "the phase has since returned to " + after.phase() : "the state has since returned");
        }
    }

    /** It happened before the pod was watched, so it is shown only for as long as it would have been. */
    private void found(Regression regression, Pod pod) {
        Instant until = regression.writer().at().plus(Suspicion.LINGER);
        if (until.isAfter(time.now()) && !cases.containsKey(pod.uid())) {
            Case past = new Case(regression, pod);
            past.count = 1;
            past.until = until;
            cases.put(pod.uid(), past);
            enqueue(pod.uid());
        }
    }

    private void gone(String uid) {
        Case open = cases.get(uid);
        if (open != null && open.outcome.isEmpty()) {
            conclude(open, "the pod has since gone");
        }
    }

    /** Times are given here and not in {@link #observe}, so that a saved stream's regressions are judged as fresh. */
    @Override
    protected Result reconcile(String uid) {
        Case open = requireNonNull(cases.get(uid));
        open.since = Times.orElse(open.since, Times.orElse(open.latest.writer().at(), time.now()));
        if (!open.outcome.isEmpty() && lingering.add(uid)) {
            open.until = time.now().plus(Suspicion.LINGER);
        }
        if (!time.now().isBefore(open.until)) {
            drop(uid);
            return Result.NONE;
        }
        if (lingering.size() > MAX_LINGERING) {
            drop(lingering.iterator().next());
        }
        Finding finding = open.latest.finding(open.pod, open.since, open.count, open.outcome);
        Finding dated = open.until.equals(Times.NEVER)
                ? finding.with(new Remembered(open.since.plus(LONGEST_HANDOVER)))
                : finding.with(new Quiet(open.until.minus(Suspicion.LINGER)), new Remembered(open.until));
        return new Result(List.of(new Suspicion(dated, Instant.MIN, open.until)));
    }

    private void drop(String uid) {
        cases.remove(uid);
        lingering.remove(uid);
        forget(uid);
    }

    private void conclude(Case open, String outcome) {
        open.outcome = outcome;
        open.until = Times.NEVER;
        lingering.remove(open.pod.uid());
        enqueue(open.pod.uid());
    }
}
