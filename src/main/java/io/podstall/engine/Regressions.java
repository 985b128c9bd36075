package io.podstall.engine;

import static java.util.Objects.requireNonNull;

import io.podstall.detect.DetectSettings;
import io.podstall.detect.Regression;
import io.podstall.model.Finding;
import io.podstall.model.FindingKind;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Keeps each pod's regression open while it lasts, and for a while after. */
final class Regressions {
    /** Findings that outlive their fault are not bounded by the size of the cluster, so the oldest give way. */
    static final int MAX_LINGERING = 20_000;

    private static final class Case {
        Regression latest;
        Pod pod;
        int count;
        Instant since = Times.UNKNOWN;
        String outcome = "";

        Case(Regression latest, Pod pod) {
            this.latest = latest;
            this.pod = pod;
        }
    }

    private final Map<String, Case> cases = new HashMap<>();
    private final Set<String> changed = new LinkedHashSet<>();
    private final DeadlineQueue<String> expiries = new DeadlineQueue<>();
    private final OpenFindings findings;
    private final Observer observer;

    Regressions(OpenFindings findings, Observer observer) {
        this.findings = findings;
        this.observer = observer;
    }

    /** Must see every update of a pod, in order. */
    void observe(Pod before, Pod after) {
        if (before.phase() == Phase.RUNNING && after.phase() == Phase.PENDING) {
            observer.returnedToPending();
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
            observer.regressed(regression);
        } else if (open != null && lasting && open.latest.isHealedIn(after)) {
            boolean aboutPhase = open.latest.container().isEmpty();
            conclude(
                    open,
                    aboutPhase ? "the phase has since returned to " + after.phase() : "the state has since returned");
        }
    }

    void gone(String uid) {
        Case open = cases.get(uid);
        if (open != null && open.outcome.isEmpty()) {
            conclude(open, "the pod has since gone");
        }
    }

    /** Times are given here and not in {@link #observe}, so that a saved stream's regressions are judged as fresh. */
    void advanceTo(Instant now) {
        for (String uid : changed) {
            Case open = requireNonNull(cases.get(uid));
            open.since =
                    Times.orElse(open.since, Times.orElse(open.latest.writer().at(), now));
            findings.put(open.latest.finding(open.pod, open.since, open.count, open.outcome), now);
            expiries.schedule(uid, open.outcome.isEmpty() ? Instant.MAX : now.plus(DetectSettings.LINGER));
        }
        changed.clear();
        while (expiries.hasDue(now) || expiries.size() > MAX_LINGERING) {
            String uid = expiries.take();
            cases.remove(uid);
            findings.resolve(new Finding.Key(FindingKind.PHASE_REGRESSION, uid), now);
        }
    }

    private void conclude(Case open, String outcome) {
        open.outcome = outcome;
        changed.add(open.pod.uid());
    }
}
