package io.podstall.core.detect;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Pod;
import org.jspecify.annotations.Nullable;

/** What a container's status says of a failed start, before the catalogue is asked. */
public record ShownFailure(StartStage stage, String reason, String message) {

    public static @Nullable ShownFailure of(Container container) {
        Terminated ended = container.state() instanceof Terminated present ? present : null;
        if (container.state() instanceof Waiting waiting) {
            StartStage stage = KubeletEvents.waitingStage(waiting.reason());
            if (stage != null) {
                return new ShownFailure(stage, waiting.reason(), waiting.message());
            }
            // A command that cannot be launched looks like a crash loop, but for its last state.
            ended = container.previous();
        }
        return ended != null && ended.isStartError()
                ? new ShownFailure(StartStage.CONTAINER, ended.reason(), ended.message())
                : null;
    }

    public static @Nullable StartStage stageOf(Pod pod) {
        for (Container container : pod.containers()) {
            ShownFailure shown = of(container);
            if (shown != null) {
                return shown.stage();
            }
        }
        return null;
    }
}
