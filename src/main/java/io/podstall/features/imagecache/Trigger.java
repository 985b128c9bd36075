package io.podstall.features.imagecache;

import io.podstall.core.repair.Write;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Resource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The annotations that make kube-fledged start an operation on a cache. */
enum Trigger {
    REFRESH(Names.REFRESH_CACHE),
    PURGE(Names.PURGE_CACHE);

    final String annotation;

    Trigger(String annotation) {
        this.annotation = annotation;
    }

    static Trigger of(boolean purges) {
        return purges ? PURGE : REFRESH;
    }

    /** The controller reacts only when an annotation appears, so one that is already there is removed first. */
    Write.Annotate writeTo(ImageCache cache) {
        List<Map<String, @Nullable String>> patches = new ArrayList<>();
        if (cache.triggers().contains(annotation)) {
            patches.add(patch(null, this == PURGE ? "true" : null));
        }
        patches.add(patch(Names.REPORTER, null));
        return new Write.Annotate(
                cache,
                cache.version(),
                List.copyOf(patches),
                read -> wasAdded(cache, read),
                read -> hasStartedOperation(cache, read));
    }

    /**
     * From version 0.11, the webhook refuses a new annotation of either sort while the cache is Processing. That must be known
     * before anything is deleted, so whichever the cache lacks is tried.
     */
    static Write trialOn(ImageCache cache) {
        Trigger absent = cache.triggers().contains(REFRESH.annotation) ? PURGE : REFRESH;
        return new Write.TryAnnotation(
                cache,
                cache.version(),
                absent.annotation,
                "restart kube-fledged's controller, which marks the cache Aborted");
    }

    private Map<String, @Nullable String> patch(@Nullable String value, @Nullable String purgePending) {
        Map<String, @Nullable String> annotations = new HashMap<>();
        annotations.put(annotation, value);
        annotations.put(Names.PURGE_PENDING, purgePending);
        return annotations;
    }

    /** The controller removes the annotation when it is done, so a new operation also shows that it was added. */
    private boolean wasAdded(ImageCache before, Resource read) {
        if (!(read instanceof ImageCache after) || after.version().equals(before.version())) {
            return false;
        }
        boolean isThere =
                after.triggers().contains(annotation) && !after.triggers().contains(Names.PURGE_PENDING);
        return isThere || hasStartedOperation(before, after);
    }

    private static boolean hasStartedOperation(ImageCache before, Resource read) {
        return read instanceof ImageCache after
                && after.operation().startedAt().isAfter(before.operation().startedAt());
    }
}
