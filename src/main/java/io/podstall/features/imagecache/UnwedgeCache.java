package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Pace;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.Write;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Job;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Restarts the operation of a cache that is stuck in Processing, after cutting each job's pods to one.
 *
 * <p>A cache is wedged once a margin has passed since both its deadline and the controller's last sign of work, plus the
 * time of the requests that all caches' jobs still need. A job's pod that is made or deleted, or a status that changes, is
 * a sign of work, whichever cache it belongs to. None of that matters once its own jobs have finished and gone.
 *
 * @param mayForce forceDeletePod is enforced, or is a dry run as this is
 * @param jobs the names of the Jobs that the cache controls; null until they have been read
 */
public record UnwedgeCache(
        CacheView view,
        CacheSettings settings,
        boolean mayForce,
        List<Pod> pods,
        Instant newestJobAt,
        @Nullable Set<String> jobs)
        implements Repair {
    public static final RepairType TYPE = RepairType.named("unwedgeCache", 20);

    private static final Duration MAX_MARGIN = Duration.ofMinutes(1);

    /** The controller writes the result as soon as it has deleted the last Job. */
    private static final Duration MAX_MARGIN_FOR_RESULT = Duration.ofSeconds(30);

    /** To end one operation of a cache and begin the next. */
    private static final long STATUS_REQUESTS = 10;

    private static final int ATTEMPTS = 5;
    private static final int MAX_PODS_CUT = 50;

    static UnwedgeCache of(CacheView view, CacheSettings settings, boolean mayForce) {
        return new UnwedgeCache(
                view, settings, mayForce, view.pods(), view.memory().newestPodAt(), null);
    }

    /**
     * The jobs have finished and been deleted, so only the result is missing. This assumes that only the controller deletes
     * them. If two operations overlapped, the other may still be running.
     */
    boolean hasEnded() {
        return view.memory().jobsClearedAway()
                && (jobs == null || jobs.isEmpty())
                && !view.memory().requests().latest().overlapped();
    }

    /** When the result was due. The controller's deadline begins only once the last of its jobs has left the queue. */
    Instant overdueAt() {
        if (hasEnded()) {
            return view.memory().workedAt();
        }
        ControllerView controller = view.memory().controller();
        Instant dequeuedAt = Times.latest(controller.queuedUntil(), controller.surgeHeldUntil(), newestJobAt);
        return dequeuedAt.plus(settings.pullDeadline());
    }

    /** When a sound controller would have written its result, or shown some work on the way to it. */
    Instant dueAt() {
        ControllerView controller = view.memory().controller();
        if (hasEnded()) {
            // Statuses have a worker and a client of their own, so a result waits for no other cache's jobs.
            return overdueAt().plus(margin()).plus(Backlog.timeFor(STATUS_REQUESTS * (controller.caches() - 1)));
        }
        Instant watchedSince = view.memory().firstSeenAt();
        // One scan cannot see jobs being deleted, so it allows for as many as there can have been.
        long requests = Times.isKnown(watchedSince)
                ? Math.max(controller.requests(), jobs == null ? 0 : jobs.size())
                : 2L * controller.pairs();
        Instant idle = Times.latest(overdueAt(), controller.workedAt()).plus(margin());
        // Other caches can keep the controller at work for ever, but can be ahead of this one only once.
        Instant atLatest =
                overdueAt().plus(margin()).plus(Backlog.timeFor(Math.max(requests, 3L * controller.pairs())));
        return Times.earliest(Times.latest(idle, watchedSince).plus(Backlog.timeFor(requests)), atLatest);
    }

    private Duration margin() {
        return Collections.min(List.of(hasEnded() ? MAX_MARGIN_FOR_RESULT : MAX_MARGIN, settings.pullDeadline()));
    }

    /** Of a job's unfinished pods, all but the one that is most likely to finish. */
    List<Pod> surplusPods() {
        Comparator<Pod> bestFirst = Comparator.<Pod, Boolean>comparing(
                        pod -> !view.memory().succeededPods().contains(pod.uid()))
                .thenComparing(pod -> pod.deletion() != null)
                .thenComparing(pod -> !pod.hasRunningContainer())
                .thenComparing(Pod::createdAt, Comparator.reverseOrder())
                .thenComparing(Pod::name);
        Map<String, List<Pod>> byJob = new TreeMap<>();
        for (Pod pod : pods) {
            CacheJob job = pod.traits().cacheJob();
            String name = job == null || job.image().isEmpty() ? "" : job.job().name();
            if (!name.isEmpty() && !pod.phase().isTerminal() && (jobs == null || jobs.contains(name))) {
                byJob.computeIfAbsent(name, absent -> new ArrayList<>()).add(pod);
            }
        }
        return byJob.values().stream()
                .flatMap(fellows -> fellows.stream().sorted(bestFirst).skip(1))
                .toList();
    }

    @Override
    public Case about() {
        Subject cache = view.cache().subject();
        Finding.Key finding = new Finding.Key(ImageCacheModule.KIND, cache.uid(), CacheCause.WEDGED.label());
        return new Case(TYPE, cache, null, finding, view.cache().operation().startedAt());
    }

    @Override
    public @Nullable String optedOut() {
        return view.cache().optedOut()
                ? "the ImageCache"
                : surplusPods().stream()
                        .filter(pod -> pod.traits().optedOut())
                        .map(pod -> "pod " + pod.name())
                        .findFirst()
                        .orElse(null);
    }

    @Override
    public Plan plan(Instant now) {
        ImageCache cache = view.cache();
        // An operation that was not seen to end may be running, unless the controller has been seen to be idle.
        Instant idleSince = Times.latest(
                view.memory().controller().workedAt(), view.memory().firstSeenAt());
        Instant due = hasEnded() ? dueAt() : Times.latest(dueAt(), idleSince.plus(margin()));
        if (now.isBefore(due)) {
            return Plan.Decline.until(due, "when the controller will have been idle for too long");
        }
        Instant pickedUp = view.memory()
                .requests()
                .pending()
                .triggeredAt()
                .plus(Requests.PICK_UP)
                .plus(Requests.SETTLE);
        if (now.isBefore(pickedUp)) {
            return Plan.Decline.until(pickedUp, "as the controller may yet take up its annotation");
        }
        // A purge of podstall's own must not be repeated over an edit that came during it.
        boolean purges = cache.operation().isPurge() && view.memory().requests().owed() != Requests.Owed.EDIT;
        if (!purges && cache.triggers().contains(Names.PURGE_CACHE)) {
            return new Plan.Decline(
                    RefusalReason.PURGED,
                    "the cache is annotated for a purge, and a refresh would pull its images back");
        }
        Optional<Plan> clash = view.clashWithNamesake(now, settings);
        if (clash.isPresent()) {
            return clash.get();
        }
        List<Pod> surplus = surplusPods().stream()
                .filter(pod -> mayCut(pod, now))
                .limit(MAX_PODS_CUT)
                .toList();
        boolean forces = surplus.stream().anyMatch(pod -> pod.deletion() != null);
        List<Write> writes = new ArrayList<>(List.of(Trigger.trialOn(cache)));
        surplus.forEach(pod -> writes.add(new Write.DeletePod(pod, pod.deletion() != null ? ForceDelete.FORCE : null)));
        String cut = surplus.isEmpty() ? "" : "delete " + Text.count(surplus.size(), "surplus pod") + " and ";
        writes.add(Trigger.of(purges).writeTo(cache));
        Instant started = cache.operation().startedAt();
        Pace pace = new Pace(
                "unwedge/" + cache.subject().uid(),
                ATTEMPTS,
                margin(),
                started,
                view.memory().succeededAt());
        return new Plan.Act(
                cut + (purges ? "purge" : "refresh") + " the cache again",
                started.toString(),
                List.copyOf(writes),
                forces,
                pace);
    }

    /** A pod that is already terminating goes only by force. That is left to its kubelet, if one is tearing it down. */
    private boolean mayCut(Pod pod, Instant now) {
        Pod.Deletion deletion = pod.deletion();
        if (deletion == null) {
            return true;
        }
        String host = requireNonNull(pod.traits().cacheJob()).hostname();
        boolean kubeletIsAtWork =
                !CachePod.isUntouched(pod) && view.memory().reachableHosts().contains(host);
        boolean holdsSomething = pod.hasRunningContainer()
                || pod.traits().claimsDevices()
                || !pod.traits().remoteVolume().isEmpty();
        return mayForce && deletion.deadline().isBefore(now) && !kubeletIsAtWork && !holdsSomething;
    }

    @Override
    public List<Lookup> lookups() {
        Subject cache = view.cache().subject();
        String labels = "controller=fledged,imagecache=" + cache.name();
        return Stream.concat(
                        Stream.of(ResourceKind.POD, ResourceKind.JOB)
                                .map(kind -> Lookup.labelled(kind, cache.namespace(), labels)),
                        view.lookups().stream())
                .toList();
    }

    @Override
    public Optional<UnwedgeCache> given(Fresh fresh) {
        List<Job> own = fresh.all(Job.class)
                .filter(job -> job.owner().uid().equals(view.cache().subject().uid()))
                .toList();
        if (!view.isUnchangedIn(fresh)) {
            return Optional.empty();
        }
        Instant newest = own.stream().map(Job::createdAt).reduce(newestJobAt, Times::latest);
        Set<String> names = own.stream().map(job -> job.subject().name()).collect(Collectors.toSet());
        return Optional.of(
                new UnwedgeCache(view, settings, mayForce, fresh.all(Pod.class).toList(), newest, names));
    }
}
