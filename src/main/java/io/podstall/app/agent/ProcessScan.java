package io.podstall.app.agent;

import static java.util.Objects.requireNonNull;

import io.podstall.codec.FileErrors;
import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One pass over the node's processes, for those that hold some mounts. */
final class ProcessScan {
    /** Of one directory, so that a server with thousands of workers costs no more than one with a few. */
    private static final int MAX_KEPT = 50;

    private static final int MAX_KEPT_OF_ONE_OWNER = 5;

    /**
     * One of the mounts that are asked about.
     *
     * @param groups the peer groups of the mount that it lies on, through which an unmount reaches its copies
     */
    record Wanted(String uid, String point, Mounts.Place place, List<String> groups) {}

    /** One of those, or a copy of it, in some mount namespace. */
    private record Copy(Wanted of, String namespace, List<String> groups) {}

    /** A mount namespace as seen from one root. It keeps only the mounts that matter. */
    private record View(String namespace, Mounts mounts, List<Integer> copies, Set<String> devices) {}

    private record Seen(int pid, int thread, View view) {}

    private interface Step {
        void run() throws IOException;
    }

    private final Processes processes;
    private final Map<Mounts.Place, List<Wanted>> places;
    private final Set<String> devices;
    private final Processes.Deadline deadline;
    private final Map<List<String>, View> views = new HashMap<>();

    /** By the mount's id, which is unique across namespaces. */
    private final Map<Integer, List<Copy>> copies = new HashMap<>();

    /** The peer groups that an unmount on the host reaches. */
    private final Set<String> reached = new HashSet<>();

    /** Those of PID 1 and of the agent, whose mounts are the host's own. */
    private final Set<String> originals = new HashSet<>();

    /** One process stands for all of a mount namespace that has a copy. */
    private final Set<String> represented = new HashSet<>();

    private final Map<String, List<Holder>> holders = new HashMap<>();
    private final Map<String, Integer> omitted = new HashMap<>();
    private String problem = "";
    private int unreadable;

    ProcessScan(Processes processes, Set<Wanted> wanted, Processes.Deadline deadline) {
        this.processes = processes;
        this.places = wanted.stream().collect(Collectors.groupingBy(Wanted::place));
        this.devices = places.keySet().stream().map(Mounts.Place::device).collect(Collectors.toSet());
        this.deadline = deadline;
        wanted.forEach(mount -> reached.addAll(mount.groups()));
    }

    void run() {
        try {
            List<Integer> pids = processes.pids();
            originals.add(processes.ownMountNamespace());
            // A file stays open when its process moves to another namespace, so every table is read first.
            List<Seen> seen = new ArrayList<>();
            for (int pid : pids) {
                attempt(pid, () -> {
                    Optional<Integer> thread = processes.liveThread(pid);
                    if (thread.isPresent()) {
                        seen.add(new Seen(pid, thread.get(), viewOf(thread.get())));
                    }
                });
            }
            seen.stream()
                    .filter(process -> process.pid() == 1)
                    .forEach(init -> originals.add(init.view().namespace()));
            followPropagation();
            for (Seen process : seen) {
                attempt(process.thread(), () -> examine(process));
            }
            if (!processes.areTheNodes(pids)) {
                problem = "the agent does not see the node's processes; it needs the host's PID namespace";
            } else if (unreadable > 0) {
                problem = unreadable + " of " + pids.size()
                        + " processes cannot be read; the agent needs SYS_PTRACE and DAC_READ_SEARCH, and no AppArmor or SELinux profile that forbids it";
            }
        } catch (InterruptedIOException e) {
            problem = String.valueOf(e.getMessage());
        } catch (IOException e) {
            problem = "cannot read " + processes.proc() + ": " + FileErrors.describe(e);
        }
    }

    /** Those that block the unmount first. */
    HolderSearch resultFor(String uid) {
        return new HolderSearch(
                holders.getOrDefault(uid, List.of()).stream()
                        .sorted(Comparator.comparing(holder -> !holder.blocksUnmount()))
                        .toList(),
                omitted.getOrDefault(uid, 0),
                problem);
    }

    private void attempt(int pid, Step step) throws InterruptedIOException {
        deadline.check();
        try {
            step.run();
        } catch (InterruptedIOException e) {
            throw e;
        } catch (IOException | UncheckedIOException e) {
            unreadable += processes.hasEnded(pid) ? 0 : 1;
        }
    }

    private View viewOf(int pid) throws IOException {
        String namespace = processes.mountNamespace(pid);
        List<String> key = List.of(namespace, processes.root(pid));
        View view = views.get(key);
        if (view == null) {
            Mounts mounts = processes.mounts(pid);
            List<Integer> own = new ArrayList<>();
            Set<String> used = new HashSet<>();
            for (Mounts.Mount mount : mounts.all().stream()
                    .filter(any -> devices.contains(any.device()))
                    .toList()) {
                used.add(mount.device());
                mounts.placeOf(mount).map(places::get).ifPresent(wanted -> {
                    List<String> groups = mounts.parentGroupsOf(mount);
                    copies.put(
                            mount.id(),
                            wanted.stream()
                                    .map(one -> new Copy(one, namespace, groups))
                                    .toList());
                    own.add(mount.id());
                });
            }
            Mounts kept = mounts.keeping(mount -> copies.containsKey(mount.id()) || Processes.namesContainer(mount));
            view = new View(namespace, kept, own, used);
            views.put(key, view);
        }
        return view;
    }

    /** A namespace can receive unmounts through another that passes them on. */
    private void followPropagation() {
        List<Copy> all = copies.values().stream().flatMap(List::stream).toList();
        for (int known = -1; known < reached.size(); ) {
            known = reached.size();
            all.stream().filter(this::isReached).forEach(copy -> reached.addAll(copy.groups()));
        }
    }

    private boolean isReached(Copy copy) {
        return originals.contains(copy.namespace()) || !Collections.disjoint(copy.groups(), reached);
    }

    private void examine(Seen process) throws IOException {
        int pid = process.thread();
        // Links give paths from the namespace's root, which the table of a process under chroot does not show.
        View view = views.getOrDefault(List.of(process.view().namespace(), "/"), process.view());
        Map<Wanted, Holder.Way> held = new LinkedHashMap<>();
        BiConsumer<Integer, Holder.Way> uses = (mount, how) -> copies.getOrDefault(mount, List.of()).stream()
                .filter(this::isReached)
                .forEach(copy -> held.putIfAbsent(copy.of(), how));
        BiConsumer<String, Holder.Way> usesPath =
                (path, how) -> view.mounts().holding(path).ifPresent(mount -> uses.accept(mount.id(), how));
        processes.mountsOfOpenFiles(pid, deadline).forEach(mount -> uses.accept(mount, Holder.Way.OPEN_FILE));
        if (!view.copies().isEmpty()) {
            processes.workingDirectories(pid).forEach(path -> usesPath.accept(path, Holder.Way.WORKING_DIRECTORY));
            usesPath.accept(processes.root(pid), Holder.Way.WORKING_DIRECTORY);
            processes.mappedFiles(pid, devices).forEach(path -> usesPath.accept(path, Holder.Way.MAPPED_FILE));
        }
        if (represented.add(view.namespace())) {
            unreached(view).forEach(mount -> held.putIfAbsent(mount, Holder.Way.MOUNT_COPY));
        }
        if (!held.isEmpty()) {
            Holder.Owner owner = processes.owner(pid, view.mounts());
            held.forEach((mount, how) ->
                    keep(mount.uid(), new Holder(process.pid(), processes.command(pid), how, mount.point(), owner)));
        }
    }

    /** The copies that an unmount leaves, and the volumes that a container of their own pod still has. */
    private Stream<Wanted> unreached(View view) {
        return Stream.concat(
                view.copies().stream()
                        .flatMap(id -> requireNonNull(copies.get(id)).stream())
                        .filter(copy -> !isReached(copy))
                        .map(Copy::of),
                places.values().stream()
                        .flatMap(List::stream)
                        .filter(mount -> view.devices().contains(mount.place().device())
                                && view.mounts().all().stream()
                                        .anyMatch(file -> Processes.namesPod(file, mount.uid()))));
    }

    private void keep(String uid, Holder holder) {
        List<Holder> kept = holders.computeIfAbsent(uid, absent -> new ArrayList<>());
        if (kept.size() < MAX_KEPT
                && kept.stream()
                                .filter(other -> other.owner().equals(holder.owner()))
                                .count()
                        < MAX_KEPT_OF_ONE_OWNER) {
            kept.add(holder);
        } else {
            omitted.merge(uid, 1, Integer::sum);
        }
    }
}
