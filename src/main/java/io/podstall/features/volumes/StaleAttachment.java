package io.podstall.features.volumes;

import io.podstall.core.detect.AboutVolume;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Suspects;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A VolumeAttachment that serves no pod, or cannot be undone. It is only ever reported. */
public record StaleAttachment(Duration tolerance) {
    public static final Cause CAUSE = new Cause.Named(
            "StaleAttachment",
            "Read the logs of the CSI driver's attacher and of kube-controller-manager, and "
                    + "check in the storage system where the disk is attached. Deleting the VolumeAttachment detaches the disk "
                    + "even under a writer, and removing its finalizer can leave the disk attached.");

    private static final Duration DETACH = Duration.ofSeconds(15);
    private static final int MAX_PODS_NAMED = 5;
    private static final Set<Blame.Kind> SHARED_BY = Set.of(Blame.Kind.NODE, Blame.Kind.STORAGE_DRIVER);

    /** Whether anything on its node could need the volume. */
    public enum Use {
        POSSIBLE,
        NO_POD,
        NODE_GONE
    }

    /**
     * @param idleSince from when it was watched to be of no use; unknown in a one-shot scan
     * @param lastSignAt for a one-shot scan: when its node last reported which volumes it uses, or was removed
     */
    public Optional<Suspicion> inspect(Attachment attachment, Use use, Instant idleSince, Instant lastSignAt) {
        boolean detachFails = !attachment.detachError().isEmpty();
        if (use == Use.POSSIBLE && !detachFails) {
            return Optional.empty();
        }
        String volume = attachment.volume().isEmpty() ? "an inline volume" : "volume " + attachment.volume();
        List<Evidence> evidence = new ArrayList<>(List.of(Evidence.seen(volume + " is attached to " + attachment.node()
                + switch (use) {
                    case POSSIBLE -> "";
                    case NO_POD -> ", where no pod uses it";
                    case NODE_GONE -> ", which no longer exists";
                })));
        if (detachFails) {
            evidence.add(Evidence.seen("its detach fails: " + attachment.detachError()));
        }
        Instant dated = Times.orElse(attachment.deletedAt(), detachFails ? attachment.detachFailedAt() : Times.UNKNOWN);
        Instant since = Times.orElse(
                dated, Times.isKnown(idleSince) ? Times.latest(idleSince, attachment.createdAt()) : Times.UNKNOWN);
        Instant due = since.plus(tolerance);
        if (!Times.isKnown(since)) {
            // A detach is asked for within seconds of a node's report, but only minutes after a node's removal.
            due = Times.latest(
                    attachment.createdAt().plus(tolerance), lastSignAt.plus(use == Use.NODE_GONE ? tolerance : DETACH));
            since = Times.isKnown(lastSignAt) ? Times.latest(lastSignAt, attachment.createdAt()) : Times.UNKNOWN;
            evidence.add(Evidence.inferred("one scan cannot tell since when, so it may be older than it is shown"));
        }

        Finding finding = Finding.of(
                        Orphans.KIND,
                        CAUSE,
                        attachment.subject(),
                        attachment.node(),
                        since,
                        List.copyOf(evidence),
                        new TreeMap<>(Map.of("volume", attachment.volume(), "driver", attachment.driver())),
                        Suspects.NODE)
                .with(
                        new AboutVolume(attachment.volume(), false),
                        new Sharing(LifecycleStep.NONE, SHARED_BY, attachment.driver(), true));
        return Optional.of(new Suspicion(finding, due));
    }

    /** Names each stale attachment in the findings of the pods that wait for its volume, and those pods in its own. */
    public static Collection<Finding> linked(Collection<Finding> findings) {
        Map<String, List<Finding>> stale = byVolume(findings, StaleAttachment::isStale);
        if (stale.isEmpty()) {
            return findings;
        }
        Map<String, List<Finding>> waiting = byVolume(findings, StaleAttachment::waits);
        return findings.stream()
                .map(finding -> isStale(finding)
                        ? namingPods(finding, waiting.getOrDefault(volumeOf(finding), List.of()))
                        : waits(finding)
                                ? namingAttachment(finding, stale.getOrDefault(volumeOf(finding), List.of()))
                                : finding)
                .toList();
    }

    private static boolean isStale(Finding finding) {
        return finding.kind().equals(Orphans.KIND)
                && finding.fact(AboutVolume.class).isPresent();
    }

    private static boolean waits(Finding finding) {
        return finding.fact(AboutVolume.class)
                .filter(AboutVolume::heldElsewhere)
                .isPresent();
    }

    private static Finding namingPods(Finding attachment, List<Finding> pods) {
        if (pods.isEmpty()) {
            return attachment;
        }
        String names = Text.some(
                pods.stream().map(pod -> pod.subject().qualifiedName()).sorted().toList(), MAX_PODS_NAMED);
        return attachment.adding(
                List.of(Evidence.seen("waiting for this volume: " + names)), Map.of("waitingPods", names));
    }

    private static Finding namingAttachment(Finding pod, List<Finding> attachments) {
        return attachments.stream()
                .min(Comparator.comparing(attachment -> attachment.subject().name()))
                .map(attachment -> pod.adding(
                        List.of(Evidence.inferred("the stale VolumeAttachment "
                                + attachment.subject().name() + " holds the volume on " + attachment.node())),
                        Map.of("attachment", attachment.subject().name())))
                .orElse(pod);
    }

    private static Map<String, List<Finding>> byVolume(Collection<Finding> findings, Predicate<Finding> wanted) {
        return findings.stream()
                .filter(finding -> wanted.test(finding) && !volumeOf(finding).isEmpty())
                .collect(Collectors.groupingBy(StaleAttachment::volumeOf));
    }

    private static String volumeOf(Finding finding) {
        return finding.fact(AboutVolume.class).map(AboutVolume::name).orElse("");
    }
}
