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

    /** The failure to create a pod or a ReplicaSet that its status reports, as a ReplicaSet's and a Deployment's do. */
    default @Nullable Event refusal() {
        return null;
    }
}
