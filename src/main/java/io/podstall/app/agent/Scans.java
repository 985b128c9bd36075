package io.podstall.app.agent;

import static java.util.Objects.requireNonNull;

import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares the kubelet's directory with the node's pods, one scan after another. Each blocks. */
public final class Scans {
    /** These bound a report to well under the size that etcd takes, whatever is on the disk. */
    static final int MAX_ORPHANS = 250;

    private static final int MAX_STUCK_PODS = 110;
    static final int MAX_PATHS = 3;
    static final int MAX_PATH_LENGTH = 300;
    private static final int MAX_KNOWN = 500;
    private static final int MAX_REMOVALS = 50;
    private static final Duration TIME_LIMIT = Duration.ofSeconds(20);

    /** What scans need to know. */
    public record Setup(
            String node,
            KubeletRoot root,
            NodeApi api,
            Duration orphanAfter,
            Duration stuckTerminatingAfter,
            RepairSettings repair,
            InstantSource clock,
            boolean findHolders) {}

    /** The node's pods, asked for after its directories are listed, so that a pod made in between is among them. */
    interface Pods {
        List<Pod> get() throws IOException;
    }

    private final Setup setup;
    private final KubeletRoot root;
    private final Map<String, Instant> absentSince = new HashMap<>();
    private final Sweep sweep;
    private final HolderFinder holders = new HolderFinder();
    private NodeReport last;

    Scans(Setup setup) {
        this.sweep = new Sweep(setup.root(), setup.api(), setup.repair());
        this.setup = setup;
        this.root = setup.root();
        Subject subject = new Subject(ResourceKind.NODE_REPORT.kind(), "", setup.node(), setup.node());
        this.last = new NodeReport(subject, Times.UNKNOWN, "", true, List.of(), 0, List.of(), List.of(), List.of());
    }

    /** One scan with no history, which takes a directory's last change for the time at which its pod went. */
    public static NodeReport once(Setup setup) throws IOException {
        setup.api().node();
        Scans scans = new Scans(setup);
        Mounts mounts = scans.root.mounts();
        // Files are dated by this machine's clock, which need not be the cluster's.
        Duration lead = Duration.between(Instant.now(), setup.clock().instant());
        for (String uid : scans.root.podDirectories()) {
            if (KubeletRoot.mayBeOrphan(uid)) {
                scans.absentSince.put(uid, scans.root.modifiedAt(uid, mounts).plus(lead));
            }
        }
        return scans.next(setup.api()::pods, uid -> FormerPod.UNKNOWN);
    }

    /** Takes up where an earlier run of the agent stopped, so that a restart resolves no finding. */
    void resume(NodeReport stored) {
        last = stored;
        stored.orphans().forEach(orphan -> absentSince.put(orphan.remains().uid(), orphan.since()));
    }

    /** What was last known stays in the report, marked as not current. */
    NodeReport failed(String problem) {
        return last.withScan(setup.clock().instant(), Text.clip(problem, MAX_PATH_LENGTH));
    }

    NodeReport next(Pods source, Function<String, FormerPod> former) throws IOException {
        List<String> directories = root.podDirectories();
        List<Pod> pods = source.get();
        Mounts mounts = root.mounts();
        Instant now = setup.clock().instant();
        List<String> due = dueOrphans(directories, pods, now);

        sweep.beginScan(now);
        Staging staging = root.staging(mounts);
        List<NodeReport.KnownPod> knownPods = knownPods(directories, pods, former);
        List<NodeReport.Orphan> orphans = new ArrayList<>();
        String problem = "";
        for (String uid : due) {
            if (setup.clock().instant().isAfter(now.plus(TIME_LIMIT))) {
                problem = "the scan was cut short after " + Times.format(TIME_LIMIT);
                lastReported(uid).ifPresent(orphans::add);
                continue;
            }
            FormerPod pod = remembered(uid, former.apply(uid))
                    .orElseGet(() -> new FormerPod("", root.hostnameOf(uid, mounts), false, false));
            root.examine(uid, mounts)
                    .ifPresent(contents -> orphans.add(
                            orphan(uid, pod, contents, sweep.attempt(uid, pod, contents, mounts, staging))));
        }
        List<NodeReport.Removal> removals = Stream.concat(last.removals().stream(), sweep.removals().stream())
                .toList();
        List<NodeReport.Orphan> listed = orphans.stream().limit(MAX_ORPHANS).toList();
        List<NodeReport.Remains> stuck = stuckPods(pods, due, mounts, now);
        Map<String, HolderSearch> held = !setup.findHolders()
                ? Map.of()
                : holders.find(
                        Stream.concat(stuck.stream(), listed.stream().map(NodeReport.Orphan::remains))
                                .map(NodeReport.Remains::uid)
                                .toList(),
                        mounts,
                        owner -> named(owner, pods, former),
                        now);
        last = new NodeReport(
                last.subject(),
                now,
                problem,
                mounts.propagateTo(root.pods()),
                listed.stream()
                        .map(orphan -> orphan.with(
                                orphan.remains().with(held.get(orphan.remains().uid()))))
                        .toList(),
                orphans.size() - listed.size(),
                stuck.stream()
                        .map(remains -> remains.with(held.get(remains.uid())))
                        .toList(),
                removals.stream()
                        .skip(Math.max(0, removals.size() - MAX_REMOVALS))
                        .toList(),
                knownPods);
        return last;
    }

    private static Holder.Owner named(Holder.Owner owner, List<Pod> pods, Function<String, FormerPod> former) {
        Optional<Pod> live = pods.stream()
                .filter(pod -> pod.uidOnNode().equals(owner.podUid()))
                .findFirst();
        FormerPod pod = live.map(FormerPod::of).orElseGet(() -> former.apply(owner.podUid()));
        return new Holder.Owner(
                owner.podUid(),
                pod.namespace(),
                pod.name(),
                owner.container(),
                live.map(one -> one.workload().kind()).orElse(""),
                live.map(one -> one.workload().name()).orElse(""),
                owner.unit());
    }

    /** Those that have gone come first, since only they could not be learnt again. */
    private List<NodeReport.KnownPod> knownPods(
            List<String> directories, List<Pod> pods, Function<String, FormerPod> former) {
        Map<String, FormerPod> live = new HashMap<>();
        pods.forEach(pod -> live.put(pod.uidOnNode(), FormerPod.of(pod)));
        List<NodeReport.KnownPod> all = new ArrayList<>();
        for (String uid : directories.stream()
                .filter(KubeletRoot::mayBeOrphan)
                .sorted(Comparator.comparing(live::containsKey))
                .toList()) {
            FormerPod pod = live.containsKey(uid)
                    ? live.get(uid)
                    : remembered(uid, former.apply(uid)).orElse(FormerPod.UNKNOWN);
            if (((!live.containsKey(uid) && !pod.namespace().isEmpty())
                            || pod.optedOut()
                            || setup.repair().protectedNamespaces().contains(pod.namespace()))
                    && all.size() < MAX_KNOWN) {
                all.add(new NodeReport.KnownPod(uid, pod.namespace(), pod.name(), pod.optedOut(), pod.ignored()));
            }
        }
        return all;
    }

    /** Oldest first. */
    private List<String> dueOrphans(List<String> directories, List<Pod> pods, Instant now) throws IOException {
        Set<String> live = NodePods.directoriesOf(pods);
        if (pods.stream().anyMatch(Pod::hasRunningContainer) && Collections.disjoint(live, Set.copyOf(directories))) {
            throw new IOException("no pod of node " + setup.node() + " has a directory in " + root.pods()
                    + "; --node or --kubelet-root is wrong");
        }
        Set<String> absent = directories.stream()
                .filter(uid -> !live.contains(uid) && KubeletRoot.mayBeOrphan(uid))
                .collect(Collectors.toSet());
        absentSince.keySet().retainAll(absent);
        absent.forEach(uid -> absentSince.putIfAbsent(uid, now));
        return absentSince.entrySet().stream()
                .filter(entry -> !entry.getValue().plus(setup.orphanAfter()).isAfter(now))
                .sorted(Map.Entry.<String, Instant>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** The watch knows best, and then an earlier report. */
    private Optional<FormerPod> remembered(String uid, FormerPod watched) {
        return !watched.name().isEmpty()
                ? Optional.of(watched)
                : last.knownPods().stream()
                        .filter(pod -> pod.uid().equals(uid))
                        .findFirst()
                        .map(pod -> new FormerPod(pod.namespace(), pod.name(), pod.optedOut(), pod.ignored()))
                        .or(() -> lastReported(uid)
                                .map(known ->
                                        new FormerPod(known.namespace(), known.pod(), known.podOptedOut(), false)));
    }

    private Optional<NodeReport.Orphan> lastReported(String uid) {
        return last.orphans().stream()
                .filter(orphan -> orphan.remains().uid().equals(uid))
                .findFirst();
    }

    private NodeReport.Orphan orphan(String uid, FormerPod pod, Contents contents, Verdict verdict) {
        return new NodeReport.Orphan(
                root.remains(uid, contents),
                contents.cause(),
                requireNonNull(absentSince.get(uid)),
                pod.namespace(),
                pod.name(),
                contents.volumes().stream().limit(MAX_PATHS).toList(),
                new Verdict(
                        verdict.repairType(),
                        verdict.outcome(),
                        verdict.reason(),
                        Text.clip(verdict.detail(), MAX_PATH_LENGTH)),
                pod.optedOut());
    }

    /** Reported from half the threshold on, so that the evidence is there when the finding opens. */
    private List<NodeReport.Remains> stuckPods(List<Pod> pods, List<String> orphans, Mounts mounts, Instant now) {
        Instant overdueBy = now.minus(setup.stuckTerminatingAfter().dividedBy(2));
        List<NodeReport.Remains> stuck = new ArrayList<>();
        for (Pod pod : pods.stream().sorted(Comparator.comparing(Pod::uid)).toList()) {
            Pod.Deletion deletion = pod.deletion();
            String uid = pod.uidOnNode();
            boolean held = deletion != null && deletion.deadline().isBefore(overdueBy) && pod.hasStopped();
            // A mirror pod's UID on the node comes from an annotation, which must not lead out of the directory.
            if (held && uid.matches("[\\w-]+") && stuck.size() < MAX_STUCK_PODS) {
                root.examine(uid, mounts).ifPresent(contents -> stuck.add(root.remains(uid, contents)));
            }
        }
        // One that was forced goes on being reported until it is old enough to be an orphan.
        last.stuckPods().stream()
                .map(NodeReport.Remains::uid)
                .filter(uid -> absentSince.containsKey(uid) && !orphans.contains(uid))
                .limit(MAX_STUCK_PODS - stuck.size())
                .forEach(uid -> root.examine(uid, mounts)
                        .filter(contents -> !contents.mounts().isEmpty())
                        .ifPresent(contents -> stuck.add(root.remains(uid, contents))));
        return stuck;
    }
}
