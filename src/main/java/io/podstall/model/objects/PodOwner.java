package io.podstall.model.objects;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A controller of pods. */
public interface PodOwner {
    Subject subject();

    /** It wants more pods than it has. */
    boolean lacksPods();

    /** Kept only while it lacks pods. */
    Map<String, String> labels();

    /** The failure to create a pod that its status reports, which only a ReplicaSet's does. */
    default @Nullable Event failure() {
        return null;
    }
}
