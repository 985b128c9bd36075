package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;

import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ModuleSet;
import io.podstall.model.objects.CacheController;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the pods of kube-fledged's controller, for its flags and for when it started. */
final class ControllerPods {
    private final ModuleContext context;
    private final ControllerHistory history;
    private final Map<String, Pod> byUid = new HashMap<>();
    private @Nullable CacheController flags;
    private CacheSettings settings;

    ControllerPods(ModuleContext context, ControllerHistory history) {
        this.context = context;
        this.history = history;
        this.settings = CacheSettings.of(context.settings.modules(), null);
    }

    CacheSettings settings() {
        return settings;
    }

    /** Returns whether the controller has started or the settings have changed. They stay as they were while there is no pod. */
    boolean changed(@Nullable Pod before, @Nullable Pod after) {
        if (before != null) {
            byUid.remove(before.uid());
        }
        if (after != null && after.traits().cacheController() != null && after.phase() == Phase.RUNNING) {
            byUid.put(after.uid(), after);
        }
        boolean hasStarted = after != null && after.isReady() && (before == null || !before.isReady());
        if (after != null && hasStarted) {
            // It has no readiness probe, so it is Ready as it starts.
            history.started(after.status().readinessChangedAt());
        }
        Optional<CacheController> next = slowest().filter(found -> !found.equals(flags));
        next.ifPresent(this::adopt);
        return hasStarted || next.isPresent();
    }

    /** Anybody can run a pod with that image. So the longest deadline is believed, and a limit only if all have it. */
    private Optional<CacheController> slowest() {
        return byUid.values().stream()
                .max(Comparator.comparing(
                                (Pod pod) -> flagsOf(pod).pullDeadline().orElse(CacheController.DEFAULT_DEADLINE))
                        .thenComparing(Pod::createdAt))
                .map(ControllerPods::flagsOf)
                .map(found -> agreeOnSurge()
                        ? found
                        : new CacheController(found.pullDeadline(), found.refreshFrequency(), 0));
    }

    private boolean agreeOnSurge() {
        return byUid.values().stream()
                        .map(pod -> flagsOf(pod).maxSurge())
                        .distinct()
                        .count()
                == 1;
    }

    private static CacheController flagsOf(Pod pod) {
        return requireNonNull(pod.traits().cacheController());
    }

    private void adopt(CacheController found) {
        ModuleSet values = context.settings.modules();
        flags = found;
        settings = CacheSettings.of(values, found);
        settings.mismatches(values, found).forEach(context.observer::misconfigured);
    }
}
