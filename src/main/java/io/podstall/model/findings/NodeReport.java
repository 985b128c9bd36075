package io.podstall.model.findings;

import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node's agent found on its disk.
 *
 * @param problem why the last scan failed or stopped short, or empty
 * @param mountsPropagate the agent sees mounts that were made after it started
 * @param omitted orphans that were left out to bound the report's size
 * @param stuckPods what remains of pods that have stopped but are not released
 * @param removals the latest, oldest first
 */
public record NodeReport(
        Subject subject,
        Instant scannedAt,
        String problem,
        boolean mountsPropagate,
        List<Orphan> orphans,
        int omitted,
        List<Remains> stuckPods,
        List<Removal> removals,
        List<KnownPod> knownPods)
        implements Resource {
    /** The agent makes this repair itself, and reports its verdict with each orphan. */
    public static final RepairType REMOVE_ORPHAN = new RepairType("removeOrphan", 50, true);

    /** A report that has not changed is written again after this long. */
    public static final Duration HEARTBEAT = Duration.ofMinutes(5);

    /**
     * The first few of the mounts and other paths under the directory that is named {@code uid}.
     *
     * @param search null unless the holders of its mounts were looked for
     */
    public record Remains(
            String uid,
            String directory,
            List<String> mounts,
            List<String> paths,
            List<String> immutable,
            @Nullable HolderSearch search) {

        public boolean isEmpty() {
            return mounts.isEmpty() && paths.isEmpty() && immutable.isEmpty();
        }

        public Remains with(@Nullable HolderSearch found) {
            return new Remains(uid, directory, mounts, paths, immutable, found);
        }
    }

    /**
     * Whose a directory is, noted so that no restart of the agent loses that: a pod that has gone, or one whose remains must not be swept.
     *
     * @param ignored its orphan is no finding either
     */
    public record KnownPod(String uid, String namespace, String name, boolean optedOut, boolean ignored) {}

    /** @param name for a persistent volume, that of the PersistentVolume */
    public record Volume(String plugin, String name) {}

    /** The former pod's namespace and name are each empty if they are not known. A restarted agent can learn only here that it had opted out. */
    public record Orphan(
            Remains remains,
            OrphanCause cause,
            Instant since,
            String namespace,
            String pod,
            List<Volume> volumes,
            @Nullable Verdict verdict,
            boolean podOptedOut) {

        public Orphan with(Remains other) {
            return new Orphan(other, cause, since, namespace, pod, volumes, verdict, podOptedOut);
        }
    }

    /** @param file a vol_data.json, or empty if only directories were removed */
    public record Removal(String uid, Instant at, String file, String content) {}

    @Override
    public ResourceKind kind() {
        return ResourceKind.NODE_REPORT;
    }

    public String node() {
        return subject.name();
    }

    /** A report of a failed scan holds what an earlier one found, so it is stale from the start. */
    public Instant staleAt() {
        return !problem.isEmpty() ? Times.UNKNOWN : scannedAt.plus(HEARTBEAT.multipliedBy(3));
    }

    public NodeReport withScan(Instant at, String failure) {
        return new NodeReport(subject, at, failure, mountsPropagate, orphans, omitted, stuckPods, removals, knownPods);
    }

    /** Without the orphans that are not known to be of this namespace. */
    public NodeReport onlyIn(String namespace) {
        List<Orphan> own = orphans.stream()
                .filter(orphan -> orphan.namespace().equals(namespace))
                .toList();
        return new NodeReport(subject, scannedAt, problem, mountsPropagate, own, 0, stuckPods, removals, knownPods);
    }

    @Override
    public Instant latestTime() {
        return scannedAt;
    }
}
