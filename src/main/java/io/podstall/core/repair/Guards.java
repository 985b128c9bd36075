package io.podstall.core.repair;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Ignore;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The first three safety checks, which need no request. */
public record Guards(RepairSettings settings, Set<String> optedOutNamespaces, Breaker breaker, Replica replica) {
    private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(30);

    /** @param clockSkew how far the API server's clock is ahead of this replica's */
    public record Replica(boolean leads, boolean synced, Duration clockSkew) {
        /** Used to preview what the service would do. */
        public static final Replica IDEAL = new Replica(true, true, Duration.ZERO);

        public boolean clockIsOff() {
            return clockSkew.abs().compareTo(MAX_CLOCK_SKEW) > 0;
        }
    }

    public Plan screen(Repair repair, Instant now) {
        String namespace = repair.about().subject().namespace();
        String optedOut = optedOutNamespaces.contains(namespace) ? "namespace " + namespace : repair.optedOut();
        Optional<Plan.Decline> ruledOut = settings.objection(repair.about().repairType(), namespace, optedOut);
        boolean undoes = repair.effect() == Repair.Effect.UNDO;
        if (ruledOut.isPresent() && !undoes) {
            return ruledOut.get();
        }
        Plan plan = repair.plan(now);
        if (!(plan instanceof Plan.Act act)) {
            return plan;
        }
        if (!replica.leads()) {
            return new Plan.Decline(RefusalReason.NOT_LEADER, "only the leader repairs");
        }
        // Taking back is always safe, and must not wait for a replica that is in trouble.
        if (undoes && act.pace() == null) {
            return act;
        }
        if (!replica.synced()) {
            return new Plan.Decline(RefusalReason.NOT_SYNCED, "the watches are not in sync; /readyz says why");
        }
        if (replica.clockIsOff()) {
            return new Plan.Decline(
                    RefusalReason.CLOCK_SKEW,
                    "this machine's clock is "
                            + Times.format(replica.clockSkew().abs()) + " off the API server's");
        }
        Optional<Plan.Decline> tripped = act.heedsBreaker() ? breaker.objection() : Optional.empty();
        return tripped.isPresent() ? tripped.get() : act;
    }

    /** The verdict as far as it can be given without a request. */
    public Verdict preview(Repair repair, Instant now) {
        RepairType repairType = repair.about().repairType();
        Plan plan = screen(repair, now);
        if (plan instanceof Plan.Act act) {
            return Verdict.of(
                    repairType,
                    Verdict.Outcome.ELIGIBLE,
                    "would " + act.description() + " (mode "
                            + settings.in(repair.about().subject().namespace())
                                    .rule(repairType)
                                    .mode() + ")");
        }
        return ((Plan.Decline) plan).verdict(repairType);
    }

    /** A refusal, if a fresh read shows that the pod or its namespace ignores the kind that the repair acts on.  */
    public static Optional<Plan.Decline> ignoring(Repair.Case about, Plan.Act act, Fresh fresh) {
        List<Pod> deleted = new ArrayList<>();
        Set<Kind> kinds = new HashSet<>();
        Stream.ofNullable(about.finding()).map(Finding.Key::kind).forEach(kinds::add);
        for (Write write : act.writes()) {
            if (write instanceof Write.DeletePod delete) {
                deleted.add(delete.target());
                if (delete.force() != null) {
                    kinds.add(delete.force().actsOn());
                }
            }
        }
        Predicate<String> covers = value -> kinds.stream().anyMatch(kind -> Ignore.mayCover(value, kind));
        Stream<Subject> namespaces = fresh.all(Namespace.class)
                .filter(namespace -> covers.test(namespace.ignore()))
                .map(Namespace::subject);
        Stream<Pod> subject = fresh.all(Pod.class).filter(pod -> pod.subject().equals(about.subject()));
        Stream<Subject> pods = Stream.concat(deleted.stream(), subject)
                .filter(pod -> covers.test(pod.traits().ignore()))
                .map(Pod::subject);
        return Stream.concat(namespaces, pods)
                .findFirst()
                .map(ignored -> new Plan.Decline(
                        RefusalReason.OPTED_OUT,
                        ignored.kind() + " " + ignored.name() + " is annotated " + Names.IGNORE));
    }

    public Guards of(Replica other) {
        return new Guards(settings, optedOutNamespaces, breaker, other);
    }

    /** These guards, with the opt-outs of the namespaces that were just read. */
    public Guards given(Fresh fresh) {
        Set<String> optedOut = fresh.all(Namespace.class)
                .filter(Namespace::optedOut)
                .map(namespace -> namespace.subject().name())
                .collect(Collectors.toSet());
        return new Guards(settings, optedOut, breaker, replica);
    }
}
