package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Pace;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has kube-fledged run an operation again, by one of its annotations. */
public record RetryCache(CacheView view, Purpose purpose, RepairSettings settings, CacheSettings controller)
        implements Repair {
    public static final RepairType TYPE = RepairType.named("retryCache", 30);

    private static final Duration WARM_EVERY = Duration.ofSeconds(10);
    private static final int MAX_NODES_NAMED = 3;

    enum Purpose {
        AFTER_FAILURE,
        /** To give back what an operation would have brought, had it not been cut short or had another not been in its way. */
        MAKE_UP,
        AFTER_FALSE_SUCCESS,
        AFTER_LOST_PURGE,
        FINISH_PURGE,
        WARM_NODES
    }

    /** At most one for each finding, and one for none. */
    static List<RetryCache> allFor(CacheView view, RepairSettings settings, CacheSettings controller) {
        ImageCache.Operation last = view.last();
        if (last == null) {
            return List.of();
        }
        boolean purgeLost = view.hasUnservedPurge() || view.hasOvertakenPurge();
        boolean owed = Shortfall.of(view, controller).isPresent();
        return Stream.of(Purpose.values())
                .filter(purpose -> switch (purpose) {
                    case AFTER_FAILURE -> last.hasFailed() && !owed;
                    case MAKE_UP -> owed;
                    case AFTER_FALSE_SUCCESS ->
                        !view.spread().overdue().isEmpty() || (view.memory().flipped() && last.hasSucceeded());
                    case AFTER_LOST_PURGE -> purgeLost;
                    case FINISH_PURGE -> view.hasUnpurgedNodes();
                    case WARM_NODES ->
                        !view.spread().cold().isEmpty() && !view.lastWasPurge() && !(owed && last.hasSucceeded());
                })
                .map(purpose -> new RetryCache(view, purpose, settings, controller))
                .toList();
    }

    /** Only for {@link Purpose#MAKE_UP}. */
    private Shortfall shortfall() {
        return Shortfall.of(view, controller).orElseThrow();
    }

    @Override
    public Case about() {
        Subject cache = view.cache().subject();
        CacheCause cause = switch (purpose) {
            case AFTER_FAILURE -> CacheCause.OPERATION_FAILED;
            case MAKE_UP -> requireNonNull(view.last()).hasFailed() ? CacheCause.OPERATION_FAILED : null;
            case AFTER_FALSE_SUCCESS -> CacheCause.IMAGE_MISSING;
            case AFTER_LOST_PURGE -> CacheCause.PURGE_LOST;
            case FINISH_PURGE -> CacheCause.PURGE_INCOMPLETE;
            case WARM_NODES -> null;
        };
        Finding.Key finding = cause == null ? null : new Finding.Key(ImageCacheModule.KIND, cache.uid(), cause.label());
        return new Case(TYPE, cache, null, finding, view.cache().operation().endedAt());
    }

    @Override
    public @Nullable String optedOut() {
        return view.cache().optedOut() ? "the ImageCache" : null;
    }

    @Override
    public Plan plan(Instant now) {
        ImageCache cache = view.cache();
        boolean purges = purges();
        Write write = Trigger.of(purges).writeTo(cache);
        Plan act = new Plan.Act(
                (purges ? "purge the cache " : "refresh the cache ") + why(),
                cache.operation().startedAt().toString(),
                List.of(write),
                true,
                pace());
        RetryTiming timing = new RetryTiming(view, controller);
        return timing.objectionToOverlap(now)
                .or(() -> objectionOfNodes(now))
                .or(() -> objectionToPurge(purges))
                .or(() -> purpose == Purpose.AFTER_FAILURE ? objectionToRetry(purges) : objectionToSkippingNode(purges))
                .or(() -> view.clashWithNamesake(now, controller))
                .or(() -> objectionToLoad(timing, purges, now))
                .orElse(act);
    }

    private Optional<Plan> objectionOfNodes(Instant now) {
        if (purpose == Purpose.WARM_NODES && now.isBefore(view.memory().warmAt())) {
            return Optional.of(Plan.Decline.until(
                    view.memory().warmAt(),
                    "so that new nodes share a refresh, and none is warmed twice in ten minutes"));
        }
        return purpose == Purpose.FINISH_PURGE && !view.leftovers().mayPurge()
                ? Plan.decline(RefusalReason.NODE_UNREACHABLE, "a purge would pass over the same nodes again")
                : Optional.empty();
    }

    /** A refresh that makes up for overdue work does not wait for the other caches. */
    private Optional<Plan> objectionToLoad(RetryTiming timing, boolean purges, Instant now) {
        if (!purges && purpose == Purpose.MAKE_UP && shortfall().isOverdue(view, controller, now)) {
            return timing.objectionToRefreshWithin(Duration.ZERO, now);
        }
        return timing.objectionToLoad(purges, settings.mode(FailCachePod.TYPE) == Mode.ENFORCE, now);
    }

    private boolean purges() {
        return switch (purpose) {
            case AFTER_FAILURE, MAKE_UP ->
                view.lastWasPurge() && !view.memory().requests().owed().editDropped();
            case AFTER_LOST_PURGE, FINISH_PURGE -> true;
            case AFTER_FALSE_SUCCESS, WARM_NODES -> false;
        };
    }

    private Optional<Plan> objectionToPurge(boolean purges) {
        Requests requests = view.memory().requests();
        if (purges) {
            return requests.owed().purgeWanted()
                    ? Optional.empty()
                    : Plan.decline(
                            RefusalReason.CAUSE_UNKNOWN,
                            "the purge was not seen to be the last thing that was asked for, so it may not be wanted any more");
        }
        boolean superseded = requests.owed().editDropped() && !requests.owed().purgeWanted();
        return !superseded && (view.lastWasPurge() || view.cache().triggers().contains(Names.PURGE_CACHE))
                ? Plan.decline(
                        RefusalReason.PURGED,
                        "the cache was purged or is annotated for it, and a refresh would pull its images back")
                : Optional.empty();
    }

    private String why() {
        return switch (purpose) {
            case AFTER_FAILURE ->
                "again, as its last operation ended " + view.cache().operation().status();
            case MAKE_UP -> "again, as " + shortfall().why;
            case AFTER_FALSE_SUCCESS -> "once, as its success was false";
            case AFTER_LOST_PURGE -> "again, as its purge was lost";
            case FINISH_PURGE -> "again, for " + Text.some(view.leftovers().unpurged(), MAX_NODES_NAMED);
            case WARM_NODES -> "to warm " + Text.some(view.spread().cold().keySet(), MAX_NODES_NAMED);
        };
    }

    private Pace pace() {
        String uid = view.cache().subject().uid();
        Instant ended = view.cache().operation().endedAt();
        return switch (purpose) {
            case AFTER_FAILURE -> paceAfterFailure(uid, ended);
            case MAKE_UP -> shortfall().pace(view, controller);
            case AFTER_FALSE_SUCCESS ->
                new Pace(
                        "recheck/" + uid, 1, Duration.ZERO, ended, view.memory().wholeAt());
            case FINISH_PURGE ->
                new Pace(
                        "finish/" + uid,
                        controller.retryAttempts(),
                        controller.retryAfter(),
                        ended,
                        view.memory().succeededAt());
            case AFTER_LOST_PURGE ->
                new Pace("repurge/" + uid, controller.retryAttempts(), controller.retryAfter(), ended, Times.UNKNOWN);
            case WARM_NODES -> Pace.atMostEvery("warm/" + uid, WARM_EVERY);
        };
    }

    /** Failures on nodes that have left cannot recur, so only the status is out of date, and there is nothing to back off from. */
    private Pace paceAfterFailure(String uid, Instant ended) {
        boolean allMoot = !view.faults().isEmpty() && view.faults().stream().allMatch(CacheView.Fault::moot);
        Instant succeededAt = view.memory().succeededAt();
        return allMoot
                ? new Pace("moot/" + uid, controller.retryAttempts(), Requests.SETTLE, ended, succeededAt)
                : new Pace(
                        "retry/" + uid,
                        controller.retryAttempts(),
                        controller.retryAfter(),
                        ended,
                        view.memory().servedAt());
    }

    private Optional<Plan> objectionToRetry(boolean purges) {
        ImageCache.Operation operation = view.cache().operation();
        if (view.faults().isEmpty() && !operation.isAborted()) {
            return Plan.decline(
                    RefusalReason.CAUSE_UNKNOWN, "the operation failed before any job: " + operation.reason());
        }
        boolean someNodeGains = view.faults().stream()
                .anyMatch(fault -> !fault.moot() && objectionTo(fault, purges).isEmpty());
        // A refresh would hide a deletion that failed, whoever gains.
        return view.faults().stream()
                .filter(fault -> !someNodeGains || (!purges && fault.deletes()))
                .flatMap(fault -> objectionTo(fault, purges).stream())
                .findFirst()
                .or(() -> objectionToSkippingNode(purges));
    }

    private Optional<Plan> objectionTo(CacheView.Fault fault, boolean purges) {
        String where = fault.failure().image() + " on " + fault.failure().hostname();
        JobFailure.Nature nature = fault.diagnosis().nature();
        Node node = fault.node();
        if (fault.moot()) {
            return Optional.empty();
        }
        if (!purges && fault.deletes()) {
            return Plan.decline(
                    RefusalReason.DELETE_NOT_REPEATABLE, "no operation repeats the deletion of " + where + " alone");
        }
        // With no periodic refresh the last try decides for good, so podstall's must be the last.
        boolean lastTry = controller.refreshFrequency().isZero()
                && !view.memory().requests().latest().own();
        if (nature == JobFailure.Nature.PERMANENT || (nature == JobFailure.Nature.PULL_REFUSED && !lastTry)) {
            return Plan.decline(RefusalReason.PERMANENT_CAUSE, fault.diagnosis().cause() + " would recur for " + where);
        }
        if (node != null && node.ready() != Truth.TRUE) {
            return Plan.decline(
                    RefusalReason.NODE_UNREACHABLE,
                    "node " + node.name() + " is not Ready, and would be sent a job again");
        }
        // A pull that shows no cause was most likely slow, but a deletion has nothing to be slow about.
        return nature == JobFailure.Nature.UNKNOWN && purges
                ? Plan.decline(RefusalReason.CAUSE_UNKNOWN, "nothing says why the deletion of " + where + " failed")
                : Optional.empty();
    }

    private Optional<Plan> objectionToSkippingNode(boolean purges) {
        return view.faults().stream()
                .filter(fault -> purges && fault.deletes())
                .flatMap(fault -> Stream.ofNullable(fault.node()))
                .filter(node -> !view.cache().selects(node))
                .findFirst()
                .flatMap(node -> Plan.decline(
                        RefusalReason.DELETE_NOT_REPEATABLE,
                        "the cache no longer selects " + node.name()
                                + ", so a purge would skip it and hide the failure"));
    }

    @Override
    public List<Lookup> lookups() {
        return view.lookups();
    }

    @Override
    public Optional<RetryCache> given(Fresh fresh) {
        return view.isUnchangedIn(fresh) ? Optional.of(this) : Optional.empty();
    }
}
