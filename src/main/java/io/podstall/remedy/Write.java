package io.podstall.remedy;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.ImageCache;
import io.podstall.model.Names;
import io.podstall.model.Node;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.Resource;
import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A change to one object, on condition that it is still as it was read. These are all that podstall can do. */
public sealed interface Write {
    Resource target();

    /** Whether the object, as it is now, shows the write. It is null if it has gone. */
    boolean showsIn(@Nullable Resource now);

    record DeletePod(Pod target, boolean force) implements Write {
        @Override
        public boolean showsIn(@Nullable Resource now) {
            return !(now instanceof Pod pod) || (!force && pod.deletion() != null);
        }
    }

    record FailPod(Pod target, String reason, String message, Instant at) implements Write {
        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof Pod pod && pod.phase() == Phase.FAILED;
        }
    }

    /** Adds the annotation, having removed it first if it is there. */
    record Trigger(ImageCache target, String annotation) implements Write {
        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof ImageCache cache
                    && !cache.version().equals(target.version())
                    && ((cache.triggers().contains(annotation)
                                    && !cache.triggers().contains(Names.PURGE_PENDING))
                            || isTakenUpIn(cache));
        }

        /** Whether the controller has begun an operation since. */
        @API(status = INTERNAL)
        public boolean isTakenUpIn(ImageCache now) {
            return now.operation().startedAt().isAfter(target.operation().startedAt());
        }
    }

    record LabelNode(Node target, boolean ready) implements Write {
        @Override
        public boolean showsIn(@Nullable Resource now) {
            return now instanceof Node node
                    && Boolean.toString(ready).equals(node.labels().get(Names.CACHE_READY));
        }
    }
}
