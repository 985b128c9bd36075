package io.podstall.model.findings;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;

/** The step of a pod's life at which a fault stops it. Pods that have passed it since show where the fault is not. */
public enum LifecycleStep {
    CREATION,
    SCHEDULING,
    SANDBOX,
    PULL,
    START,
    READINESS,

    /** It keeps nothing from running, or no pod shows that it has passed. */
    NONE;

    public boolean isPassedBy(Pod pod) {
        return switch (this) {
            case CREATION -> true;
            case SCHEDULING -> pod.isScheduled();
            case SANDBOX ->
                pod.status().sandbox() == Truth.TRUE
                        || pod.containers().stream().anyMatch(Container::hasStarted);
            case PULL, START -> pod.hasStarted();
            case READINESS ->
                pod.isReady()
                        && pod.containers().stream()
                                .allMatch(container -> container.detail().restarts() == 0);
            case NONE -> false;
        };
    }

    public boolean precedesRunning() {
        return this != READINESS && this != NONE;
    }
}
