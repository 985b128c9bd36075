package io.podstall.engine;

import io.podstall.detect.Regression;
import io.podstall.model.Change;
import io.podstall.model.Finding;

/** Told of what the engine concludes, as it happens. */
public interface Observer {
    Observer NONE = new Observer() {};

    default void opened(Finding finding) {}

    default void resolved(Finding finding) {}

    default void regressed(Regression regression) {}

    /** Legal, as when a sandbox is made anew, but worth counting. */
    default void returnedToPending() {}

    default void unreadable(Change.Unreadable object) {}

    /** Something in the cluster that is meant for podstall cannot be understood. */
    default void misconfigured(String problem) {}
}
