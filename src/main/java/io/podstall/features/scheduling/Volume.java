package io.podstall.features.scheduling;

import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * A PersistentVolume.
 *
 * @param claim the qualified name of the claim that it is bound to or kept for, or empty
 * @param released that claim has been deleted
 */
record Volume(
        Subject subject,
        String storageClass,
        double bytes,
        List<String> accessModes,
        Map<String, String> labels,
        boolean block,
        String claim,
        boolean released)
        implements Resource {
    @Override
    public ResourceKind kind() {
        return ResourceKind.VOLUME;
    }

    @Override
    public Instant latestTime() {
        return Times.UNKNOWN;
    }

    String name() {
        return subject.name();
    }
}
