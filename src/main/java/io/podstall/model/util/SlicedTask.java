package io.podstall.model.util;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;

/** Long work in parts, between which its thread can do something else. A part may put parts of its own ahead of the rest. */
public final class SlicedTask {
    private final Deque<Runnable> left = new ArrayDeque<>();

    public boolean isDone() {
        return left.isEmpty();
    }

    /** They run in this order, before any that already wait. */
    public void next(Runnable... steps) {
        for (int i = steps.length - 1; i >= 0; i--) {
            left.addFirst(steps[i]);
        }
    }

    /** Runs at least one, and more while it may. If one fails the rest are dropped, since they build on it. */
    public void run(BooleanSupplier mayGoOn) {
        try {
            while (!left.isEmpty()) {
                left.removeFirst().run();
                if (!mayGoOn.getAsBoolean()) {
                    return;
                }
            }
        } catch (RuntimeException e) {
            left.clear();
            throw e;
        }
    }
}
