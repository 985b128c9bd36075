package io.podstall.app.agent;

import static java.util.Objects.requireNonNull;

import io.podstall.codec.FileErrors;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.OrphanCause;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The removeOrphan repair. It only unblocks: the kubelet then removes the directory. */
final class Sweep {
    static final int MAX_PER_SCAN = 20;

    private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);
    private static final Duration RETRY = Duration.ofHours(1);

    private final KubeletRoot root;
    private final NodeApi api;
    private final RepairSettings settings;
    private final List<NodeReport.Removal> removals = new ArrayList<>();

    /** Removals that failed, which are not tried at every scan. */
    private final Map<String, FailedRemoval> failures = new HashMap<>();

    private Clearance recent;
    private Instant recentUntil = Instant.MIN;
    private Clearance fresh;
    private Instant now = Instant.MIN;
    private int swept;

    private record FailedRemoval(Contents contents, List<String> immutable, Verdict verdict, Instant at) {}

    Sweep(KubeletRoot root, NodeApi api, RepairSettings settings) {
        this.root = root;
        this.api = api;
        this.settings = settings;
        this.fresh = new Clearance(api, settings);
        this.recent = fresh;
    }

    /** A removal rests only on answers of its own scan. For a dry run or a refusal, older ones will do. */
    void beginScan(Instant at) {
        now = at;
        swept = 0;
        removals.clear();
        failures.values().removeIf(failure -> !now.isBefore(failure.at().plus(RETRY)));
        fresh = new Clearance(api, settings);
        if (recent.hasFailed() || !now.isBefore(recentUntil)) {
            recent = fresh;
            recentUntil = now.plus(NodeReport.HEARTBEAT);
        }
    }

    /** Those of this scan. */
    List<NodeReport.Removal> removals() {
        return removals;
    }

    Verdict attempt(String uid, FormerPod former, Contents scanned, Mounts mounts, Staging staging) {
        Optional<Plan.Decline> ruledOut =
                settings.objection(NodeReport.REMOVE_ORPHAN, former.namespace(), former.optedOut() ? "its pod" : null);
        if (ruledOut.isPresent()) {
            return ruledOut.get().verdict(NodeReport.REMOVE_ORPHAN);
        }
        FailedRemoval failure = failures.get(uid);
        if (failure != null
                && failure.contents().equals(scanned)
                && failure.immutable().equals(root.remains(uid, scanned).immutable())) {
            return failure.verdict();
        }
        try {
            Verdict objection = objectionOnDisk(scanned, mounts, staging);
            if (objection != null) {
                return objection;
            }
            if (settings.in(former.namespace()).mode(NodeReport.REMOVE_ORPHAN) != Mode.ENFORCE) {
                return recent.objection(former.namespace())
                        .orElseGet(() -> Verdict.of(
                                NodeReport.REMOVE_ORPHAN,
                                Verdict.Outcome.DRY_RUN,
                                "would remove " + describe(scanned)));
            }
            if (swept >= MAX_PER_SCAN) {
                return Verdict.because(
                        NodeReport.REMOVE_ORPHAN,
                        RefusalReason.TOO_EARLY,
                        "a scan clears at most " + MAX_PER_SCAN + " orphans");
            }
            Optional<Verdict> refusal = recent.objection(former.namespace())
                    .or(() -> fresh.objection(former.namespace()))
                    .or(() -> fresh.objectionOfPods(uid));
            return refusal.isPresent() ? refusal.get() : remove(uid);
        } catch (IOException e) {
            return Verdict.because(NodeReport.REMOVE_ORPHAN, RefusalReason.DISK_ERROR, FileErrors.describe(e));
        }
    }

    private static String describe(Contents contents) {
        return (contents.volumeData().isEmpty() ? "" : "vol_data.json and ") + "the empty volume directories"
                + (contents.mountPointFiles().isEmpty() ? "" : " and mount points");
    }

    private Verdict remove(String uid) throws IOException {
        // Asking the cluster took time, so the disk is judged again.
        swept++;
        Mounts mounts = root.mounts();
        Contents contents = root.examine(uid, mounts).orElse(null);
        if (contents == null) {
            return Verdict.because(NodeReport.REMOVE_ORPHAN, RefusalReason.CHANGED, "the directory has gone");
        }
        Verdict objection = objectionOnDisk(contents, mounts, root.staging(mounts));
        if (objection != null) {
            return objection;
        }
        try {
            removeBottomUp(uid, contents);
        } catch (IOException e) {
            Verdict verdict =
                    Verdict.because(NodeReport.REMOVE_ORPHAN, RefusalReason.DISK_ERROR, FileErrors.describe(e));
            failures.put(
                    uid, new FailedRemoval(contents, root.remains(uid, contents).immutable(), verdict, now));
            return verdict;
        }
        return Verdict.of(NodeReport.REMOVE_ORPHAN, Verdict.Outcome.DONE, "removed " + describe(contents));
    }

    private @Nullable Verdict objectionOnDisk(Contents contents, Mounts mounts, Staging staging) throws IOException {
        if (contents.cause() == OrphanCause.STILL_MOUNTED) {
            return Verdict.because(NodeReport.REMOVE_ORPHAN, RefusalReason.STILL_MOUNTED, "podstall never unmounts");
        }
        if (contents.cause() == OrphanCause.HOLDS_DATA) {
            return Verdict.because(NodeReport.REMOVE_ORPHAN, RefusalReason.HOLDS_DATA, "podstall never deletes data");
        }
        if (!mounts.propagateTo(root.pods())) {
            return Verdict.because(
                    NodeReport.REMOVE_ORPHAN,
                    RefusalReason.NO_MOUNT_PROPAGATION,
                    "the host's mounts do not reach the agent; mount the kubelet root with HostToContainer");
        }
        if (contents.directories().isEmpty()) {
            return Verdict.because(
                    NodeReport.REMOVE_ORPHAN,
                    RefusalReason.NOTHING_TO_REMOVE,
                    "no volume blocks the kubelet; check that it runs");
        }
        // A static pod with a UID of its own, or one that was force-deleted, looks just like this while it runs.
        if (contents.volumeData().isEmpty()
                && contents.volumes().stream().anyMatch(v -> v.plugin().equals("kubernetes.io/empty-dir"))) {
            return Verdict.because(
                    NodeReport.REMOVE_ORPHAN,
                    RefusalReason.MAY_STILL_RUN,
                    "the kubelet keeps an empty emptyDir only while its pod runs");
        }
        for (Map.Entry<Path, String> file : contents.volumeData().entrySet()) {
            Optional<String> staged = staging.find(file.getKey(), file.getValue());
            if (staged.isPresent()) {
                return Verdict.because(
                        NodeReport.REMOVE_ORPHAN,
                        RefusalReason.STILL_STAGED,
                        "the volume may still be staged at " + staged.get());
            }
        }
        return null;
    }

    /** A vol_data.json goes only after the directories beside it, so a mount or a file that appears there saves it. */
    private void removeBottomUp(String uid, Contents contents) throws IOException {
        try (Directory pods = Directory.open(root.pods())) {
            for (Path file : contents.mountPointFiles()) {
                try (Directory parent = pods.enter(Path.of(uid).resolve(requireNonNull(file.getParent())))) {
                    if (Walk.isMountPointFile(file, parent)) {
                        parent.unlink(file.getFileName());
                    }
                } catch (NoSuchFileException gone) {
                    // A newer kubelet removes it itself.
                }
            }
            for (Path directory : contents.directories()) {
                Path file = directory.resolve("vol_data.json");
                String text = contents.volumeData().get(file);
                Path path = Path.of(uid).resolve(directory);
                try (Directory parent = pods.enter(requireNonNull(path.getParent()))) {
                    if (text != null) {
                        unlink(parent, uid, file, text);
                    }
                    parent.rmdir(path.getFileName());
                } catch (NoSuchFileException gone) {
                    // The kubelet is at work on it too.
                }
            }
        }
        if (contents.volumeData().isEmpty()) {
            removals.add(new NodeReport.Removal(uid, now, "", ""));
        }
    }

    private void unlink(Directory plugin, String uid, Path file, String text) throws IOException {
        String path = root.pods().resolve(uid).resolve(file).toString();
        try (Directory volume = plugin.enter(file.getName(2))) {
            volume.unlink(file.getFileName());
        }
        LOG.atInfo().addKeyValue("file", path).addKeyValue("content", text).log("removed");
        removals.add(new NodeReport.Removal(uid, now, path, text));
    }
}
