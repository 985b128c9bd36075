package io.podstall.core.engine;

import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Change;

/** Told of what the engine concludes, as it happens. */
public interface Observer {
    Observer NONE = new Observer() {};

    default void opened(Finding finding) {}

    default void resolved(Finding finding) {}

    /** A module saw something happen that is worth counting, whether or not it opens a finding. */
    default void noticed(Fact happening) {}

    default void unreadable(Change.Unreadable object) {}

    /** Something in the cluster that is meant for podstall cannot be understood. */
    default void misconfigured(String problem) {}
}
