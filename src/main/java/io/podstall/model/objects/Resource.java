package io.podstall.model.objects;

import io.podstall.model.util.Times;
import java.time.Instant;

/** An object of the cluster, cut down to the fields that podstall uses. */
public interface Resource {
    ResourceKind kind();

    Subject subject();

    /** The newest moment that the object tells of; it dates a saved file. */
    default Instant latestTime() {
        return Times.UNKNOWN;
    }
}
