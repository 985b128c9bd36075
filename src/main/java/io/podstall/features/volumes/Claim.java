package io.podstall.features.volumes;

import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;

/**
 * @param volume the PersistentVolume that it is bound to, or empty
 * @param driver what provisions it, or empty
 */
public record Claim(Subject subject, String volume, boolean deleting, String driver) implements Resource {

    @Override
    public ResourceKind kind() {
        return ResourceKind.CLAIM;
    }
}
