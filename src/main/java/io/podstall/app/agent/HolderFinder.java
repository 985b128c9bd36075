package io.podstall.app.agent;

import static java.util.Objects.requireNonNull;

import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the processes that hold the mounts of some pods' directories, in bounded time and no more often than is of use. */
final class HolderFinder {
    /** These bound what holders add to a report. */
    private static final int MAX_PER_DIRECTORY = 5;

    private static final int MAX_PER_REPORT = 200;

    private static final Duration TIME_LIMIT = Duration.ofSeconds(5);
    private static final Duration REPEAT = Duration.ofMinutes(2);

    private final Processes processes;
    private final Duration limit;
    private @Nullable Thread searcher;
    private Set<ProcessScan.Wanted> asked = Set.of();
    private Function<String, HolderSearch> answer = uid -> HolderSearch.failed("no search was made");
    private Instant askedAt = Instant.MIN;

    HolderFinder() {
        this(Path.of("/proc"), TIME_LIMIT);
    }

    HolderFinder(Path proc, Duration limit) {
        this.processes = new Processes(proc);
        this.limit = limit;
    }

    /** By directory, for those that have mounts. The earlier ones get room first, and the function names a holder's pod. */
    Map<String, HolderSearch> find(List<String> uids, Mounts mounts, UnaryOperator<Holder.Owner> naming, Instant now) {
        Set<ProcessScan.Wanted> wanted = new HashSet<>();
        Set<String> unplaced = new HashSet<>();
        for (String uid : uids) {
            for (Mounts.Mount mount : mounts.with(uid)) {
                String point = Text.clip(mount.point(), Scans.MAX_PATH_LENGTH);
                Optional<Mounts.Place> place = mounts.placeOf(mount);
                if (place.isPresent()) {
                    wanted.add(new ProcessScan.Wanted(uid, point, place.get(), mounts.parentGroupsOf(mount)));
                } else {
                    unplaced.add(uid);
                }
            }
        }
        if (!wanted.isEmpty()
                && (!asked.containsAll(wanted) || !now.isBefore(askedAt.plus(REPEAT)) || hasAHolderEnded(wanted))) {
            asked = wanted;
            askedAt = now;
            answer = search(wanted);
        }
        Map<String, HolderSearch> found = new HashMap<>();
        int room = MAX_PER_REPORT;
        for (String uid :
                uids.stream().filter(one -> !mounts.with(one).isEmpty()).toList()) {
            HolderSearch all = unplaced.contains(uid)
                    ? HolderSearch.failed("the mount table does not say what its mount lies on")
                    : answer.apply(uid);
            List<Holder> shown = oneOfEachOwnerFirst(all.holders())
                    .limit(Math.min(room, MAX_PER_DIRECTORY))
                    .map(holder -> new Holder(
                            holder.pid(), holder.command(), holder.how(), holder.mount(), naming.apply(holder.owner())))
                    .toList();
            room -= shown.size();
            int omitted = all.omitted() + all.holders().size() - shown.size();
            found.put(uid, new HolderSearch(shown, omitted, Text.clip(all.problem(), Scans.MAX_PATH_LENGTH)));
        }
        return found;
    }

    private boolean hasAHolderEnded(Set<ProcessScan.Wanted> wanted) {
        return wanted.stream()
                .map(ProcessScan.Wanted::uid)
                .distinct()
                .flatMap(uid -> answer.apply(uid).holders().stream())
                .anyMatch(holder -> !processes.exists(holder.pid()));
    }

    /** So that one program's many workers hide no other holder. */
    private static Stream<Holder> oneOfEachOwnerFirst(List<Holder> holders) {
        Set<Holder.Owner> owners = new HashSet<>();
        List<Holder> first = holders.stream()
                .filter(holder -> holder.blocksUnmount() && owners.add(holder.owner()))
                .toList();
        return Stream.concat(first.stream(), holders.stream().filter(holder -> !first.contains(holder)));
    }

    /** On a thread of its own, since a read of /proc waits for as long as a process that hangs keeps its memory locked. */
    private Function<String, HolderSearch> search(Set<ProcessScan.Wanted> wanted) {
        String late = "it took longer than " + Times.format(limit);
        if (searcher != null && searcher.isAlive()) {
            return uid -> HolderSearch.failed("an earlier search still waits for a process that hangs");
        }
        long end = System.nanoTime() + limit.toNanos();
        ProcessScan scan = new ProcessScan(processes, wanted, () -> {
            if (System.nanoTime() - end > 0) {
                throw new InterruptedIOException(late);
            }
        });
        FutureTask<ProcessScan> task = new FutureTask<>(scan::run, scan);
        searcher = new Thread(task, "podstall-holders");
        searcher.setDaemon(true);
        searcher.start();
        try {
            ProcessScan done = task.get(limit.multipliedBy(2).toMillis(), TimeUnit.MILLISECONDS);
            searcher.join();
            Map<String, HolderSearch> results = wanted.stream()
                    .map(ProcessScan.Wanted::uid)
                    .distinct()
                    .collect(Collectors.toMap(uid -> uid, done::resultFor));
            return uid -> requireNonNull(results.get(uid));
        } catch (TimeoutException e) {
            return uid -> HolderSearch.failed(late);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return uid -> HolderSearch.failed("the agent is stopping");
        } catch (ExecutionException e) {
            return uid -> HolderSearch.failed("it failed with " + e.getCause());
        }
    }
}
