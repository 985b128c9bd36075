package io.podstall.core.detect;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Names the causes of failures that come as bare words, with no pod around them. */
public final class Messages {
    /** The words that give away the step that failed, from the most telling. */
    private static final List<Map.Entry<StartStage, FilteredPattern>> MARKERS = List.of(
            marker(
                    StartStage.VOLUMES,
                    "\\b(MountVolume|AttachVolume|MapVolume)\\.|Multi-Attach|hostPath type check|Unable to (attach or )?mount volumes"
                            + "|Failed(Mount|AttachVolume|MapVolume)|unmounted volumes=|SmbGlobalMapping|Mounting command:|mount failed: |registered CSI drivers|\\bCSINode\\b"),
            marker(StartStage.CONTAINER, "(Create|Run)Container(Config)?Error|StartError|ContainerCannotRun"),
            marker(
                    StartStage.SANDBOX,
                    "(create|creating|start|run|reserve|set ?up) (a )?(pod )?sandbox|(Create|Run)PodSandbox|for sandbox|sandbox image"
                            + "|network ?plugin|infra container|adding (pod to CNI )?network|network is not ready|pod container exists|FailedCreatePodContainer|pod data directories"
                            + "|prepare ?dynamic ?resources|NodePrepareResources"),
            marker(
                    StartStage.IMAGE,
                    "\\bpull(ing)?( and unpack)? image|PullImage|image pull|ErrImage|ImagePullBackOff|InvalidImageName|pull (policy|access|rate)"
                            + "|(inspect|resolve|parse) (image|reference)|default image tag|reading manifest|pull repository|/v2/\\S+/manifests/|container registry"),
            marker(
                    StartStage.CONTAINER,
                    "\\b(start|starting|create|reserve|generate) container|(Start|Create|run)Container|containerd (container|task)"
                            + "|read unix \\S*(containerd|crio|dockerd|dockershim)\\.sock|OCI runtime|container command|runAsNonRoot|exec: \""),
            marker(StartStage.SANDBOX, "Error syncing pod|Pod sandbox changed"));

    /** Causes whose words any program could say, so that they count only where a marker shows what failed. */
    private static final Set<String> COMMONPLACE = Set.of(
            "RegistryUnreachable",
            "RegistryTlsFailed",
            "RuntimeUnresponsive",
            "ImageUnauthorized",
            "ImageRateLimited",
            "NodeDiskFull");

    /**
     * What a message says.
     *
     * @param stageAssumed nothing in it shows which step failed
     */
    public record Reading(StartStage stage, Classifier.Match match, boolean stageAssumed) {
        /** Any program could have written it. */
        public boolean isCommonplace() {
            return stageAssumed && COMMONPLACE.contains(match.cause().name());
        }
    }

    private Messages() {}

    /** For the reason and message of a container's state. */
    public static StartCause causeOfContainerState(Classifier classifier, String reason, String message) {
        StartStage stage = reason.equals("StartError") ? StartStage.CONTAINER : KubeletEvents.waitingStage(reason);
        return stage == null
                ? StartCause.UNKNOWN
                : classifier.classify(stage, reason, message).cause();
    }

    /** Empty if nothing in the message shows which step of a start it is about. */
    public static Optional<Reading> readMarked(Classifier classifier, String message) {
        String lowerCase = message.toLowerCase(Locale.ROOT);
        return MARKERS.stream()
                .filter(marker -> marker.getValue().isFoundIn(message, lowerCase))
                .findFirst()
                .map(marker ->
                        new Reading(marker.getKey(), classifier.classify(marker.getKey(), "Failed", message), false));
    }

    /** Tries each stage in turn if need be, and takes only the root of a failure for a match. */
    public static Optional<Reading> read(Classifier classifier, String message) {
        return readMarked(classifier, message)
                .or(() -> Stream.of(StartStage.values())
                        .map(stage -> new Reading(stage, classifier.classify(stage, "Failed", message), true))
                        .filter(reading ->
                                reading.match().isKnown() && !reading.match().generic())
                        .min(Comparator.comparingInt(reading -> reading.match().position())));
    }

    private static Map.Entry<StartStage, FilteredPattern> marker(StartStage stage, String words) {
        return Map.entry(stage, new FilteredPattern(words));
    }
}
