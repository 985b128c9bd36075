package io.podstall.app.why;

import io.podstall.app.why.ObjectDetails.Condition;
import io.podstall.app.why.ObjectDetails.Health;
import io.podstall.codec.Tree;
import io.podstall.core.engine.Snapshot;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What podstall makes of an ImageCache. Its failures are in its findings, and so are the repairs for those. */
record CacheCondition(Tree cache, Signal.OfCache signal, List<Verdict> otherRepairs) {
    private static final int MAX_NAMED = 5;

    /** Empty if the engine has not judged the cache. */
    static Optional<Condition> of(ObjectRef object, Tree cache, Snapshot snapshot) {
        List<Verdict> repairs = snapshot.repairs().stream()
                .filter(repair -> repair.about().finding() == null
                        && object.is(repair.about().subject()))
                .map(snapshot::preview)
                .toList();
        return Optional.ofNullable(
                        snapshot.signals().caches().get(object.subject("").qualifiedName()))
                .map(signal -> new CacheCondition(cache, signal, repairs).judge());
    }

    private Condition judge() {
        Signal.Coverage coverage = signal.coverage();
        return switch (signal.state()) {
            case PENDING -> condition(Health.UNDECIDED, "has not been taken up by kube-fledged yet");
            case PROCESSING -> condition(Health.UNDECIDED, "is Processing");
            case WEDGED -> condition(Health.IN_TROUBLE, "is stuck in Processing");
            case FAILED -> condition(Health.IN_TROUBLE, "has not done what was last asked of it");
            case PURGED ->
                coverage.present() == 0
                        ? condition(Health.WELL, "has been purged")
                        : condition(Health.UNDECIDED, "has been purged, but some nodes list its images");
            case INCOMPLETE -> condition(Health.UNDECIDED, "reports success, but some nodes do not list its images");
            case READY ->
                coverage.present() > 0 && coverage.unknown() == 0 && signal.blocked() == 0
                        ? condition(Health.WELL, "has every image on every node")
                        : condition(
                                Health.UNDECIDED, "reports success, but not every node is known to have its images");
        };
    }

    private Condition condition(Health health, String state) {
        List<Evidence> evidence = new ArrayList<>();
        Tree status = cache.get("status");
        if (status.has("status")) {
            evidence.add(Evidence.seen("its latest operation is " + status.message("reason") + ", which began at "
                    + status.text("startTime") + " and is " + status.message("status")));
        }
        if (status.text("status").equals("Failed") && signal.state() != Signal.State.FAILED) {
            evidence.add(Evidence.inferred("it failed only to delete images that were gone already"));
        }
        Signal.Coverage coverage = signal.coverage();
        evidence.add(Evidence.seen("of its images on Ready nodes, " + coverage.present() + " are in place, "
                + coverage.missing() + " are absent and " + coverage.unknown() + " are not known"));
        if (signal.blocked() > 0) {
            evidence.add(Evidence.seen("down, or failing its jobs: " + Text.some(signal.blockedNodes(), MAX_NAMED)));
        }
        otherRepairs.forEach(verdict -> evidence.add(Evidence.inferred(verdict.summary())));
        return new Condition(health, state, evidence, "");
    }
}
