package io.podstall.core.detect;

import io.podstall.model.objects.Event;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the kubelet's and the attach controller's reasons and stock messages mean. */
public final class KubeletEvents {
    public static final String PULLING = "Pulling";
    public static final String PULLED = "Pulled";
    public static final String CREATED = "Created";
    public static final String STARTED = "Started";
    public static final String ATTACHED = "SuccessfulAttachVolume";
    public static final String ATTACH_FAILED = "FailedAttachVolume";
    public static final String DEVICES_FAILED = "FailedPrepareDynamicResources";
    public static final String UNHEALTHY = "Unhealthy";
    public static final String KILLING = "Killing";
    public static final String KILL_FAILED = "FailedKillPod";
    public static final String HOOK_FAILED = "FailedPostStartHook";
    public static final String SANDBOX_CHANGED = "SandboxChanged";
    /** Of a container's waiting state. */
    public static final String CRASH_LOOP = "CrashLoopBackOff";

    public static final String HOOK_ERROR = "PostStartHookError";

    static final String CHANGING_OWNERSHIP = "VolumePermissionChangeInProgress";

    public static final Set<String> CONTAINER_PROGRESS = Set.of(PULLING, PULLED, CREATED, STARTED);

    private static final int STOPS_IN_VAIN = 5;
    private static final Set<String> IMAGE_REASONS = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "ImageInspectError",
            "RegistryUnavailable",
            "SignatureValidationFailed");

    private static final Set<String> CONTAINER_REASONS = Set.of(
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError",
            "PreCreateHookError",
            "PreStartHookError",
            "VerifyNonRootError");

    private static final FilteredPattern ABOUT_PULL = new FilteredPattern(
            "failed to pull|pull failed|pulling image|failed to inspect image|" + String.join("|", IMAGE_REASONS));

    private static final Pattern SYMPTOM = Pattern.compile("(Error: )?\\w*|Back-off pulling image \"[^\"]*\""
            + "|Unable to (attach or )?mount volumes.*(timed out waiting|timeout expired|deadline exceeded).*"
            + "|.* not registered\\]?");

    private static final Pattern VOLUME_NAME = Pattern.compile("for volume \"([^\"]+)\"");

    private KubeletEvents() {}

    public static boolean isProgress(Event event) {
        return CONTAINER_PROGRESS.contains(event.reason())
                || event.reason().equals(ATTACHED)
                || event.reason().equals(CHANGING_OWNERSHIP);
    }

    public static boolean isRestartBackOff(String reason, String message) {
        return reason.equals("BackOff")
                ? !message.contains("pulling image")
                : reason.equals("FailedSync") && message.contains("restarting failed container");
    }

    /** The kubelet ended a container in order to start it again. */
    public static boolean isKill(String reason, String message) {
        return reason.equals(HOOK_FAILED)
                || (reason.equals(KILLING) && Probe.in(message).isPresent());
    }

    /** The kubelet says this once for each try, so a container that it has often stopped is one that does not stop. */
    public static boolean isRepeatedStop(Event event) {
        return event.count() >= STOPS_IN_VAIN
                && event.reason().equals(KILLING)
                && event.message().matches("(?s)(Stopping|Killing) container.*")
                && Probe.in(event.message()).isEmpty();
    }

    /** The stage at which the Event says that a start failed, if it does. */
    public static @Nullable StartStage failedStage(String reason, String message) {
        return switch (reason) {
            case "FailedMount", ATTACH_FAILED, "FailedMapVolume", "FailedMountOnFilesystemMismatch" ->
                StartStage.VOLUMES;
            case "FailedCreatePodSandBox",
                    "FailedPodSandBoxStatus",
                    "FailedCreatePodContainer",
                    DEVICES_FAILED,
                    SANDBOX_CHANGED,
                    "NetworkNotReady" -> StartStage.SANDBOX;
            case "InspectFailed", "ErrImageNeverPull" -> StartStage.IMAGE;
            case "BackOff" -> message.contains("pulling image") ? StartStage.IMAGE : null;
            case "Failed", "FailedSync" -> stageOfCatchAll(reason, message);
            default -> null;
        };
    }

    private static @Nullable StartStage stageOfCatchAll(String reason, String message) {
        // Both come after the program has started.
        if (message.contains("PostStart") || message.contains("CrashLoopBackOff")) {
            return null;
        }
        if (message.contains("waiting for volumes") || message.contains("mount volumes")) {
            return StartStage.VOLUMES;
        }
        if (message.contains("pod data directories")) {
            return StartStage.SANDBOX;
        }
        if (ABOUT_PULL.isFoundIn(message)) {
            return StartStage.IMAGE;
        }
        if (reason.equals("Failed") || message.contains("StartContainer")) {
            return StartStage.CONTAINER;
        }
        return message.equals("Error syncing pod") ? null : StartStage.SANDBOX;
    }

    /** The stage at which a container's waiting reason says that it failed, if it does. */
    static @Nullable StartStage waitingStage(String reason) {
        if (IMAGE_REASONS.contains(reason)) {
            return StartStage.IMAGE;
        }
        return CONTAINER_REASONS.contains(reason) ? StartStage.CONTAINER : null;
    }

    /** Some sandbox failures come from checks that the kubelet makes before it waits for volumes. */
    public static boolean provesVolumesMounted(String sandboxFailure) {
        return sandboxFailure.equals("FailedCreatePodSandBox") || sandboxFailure.equals("FailedPodSandBoxStatus");
    }

    /** Says that something failed, and nothing of why. */
    public static boolean isSymptom(String message) {
        return SYMPTOM.matcher(message).matches();
    }

    /** The volume that a message names: for a persistent one, the PersistentVolume. */
    public static Optional<String> volumeIn(String message) {
        return VOLUME_NAME.matcher(message).results().findFirst().map(found -> found.group(1));
    }
}
