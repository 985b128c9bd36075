package io.podstall.model.objects;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What replicas have in common, kept apart so that they share one instance.
 *
 * @param claims the PersistentVolumeClaims that it mounts
 * @param remoteVolume the name of its first volume that is not of a type known to be local, or empty
 * @param cacheJob set if it carries kube-fledged's labels
 * @param claimsDevices it has resource claims, whose devices a DRA driver prepares and releases
 * @param imageVolumes the images that it mounts as volumes
 * @param ignore its {@link Names#IGNORE} annotation, or empty
 * @param labels kept only until it has succeeded, and for a DaemonSet's only while it is in doubt
 * @param requests what it takes of a node; nothing once it has ended
 * @param portability kept only for a ReplicaSet's pod that is Pending on a node
 * @param cacheController set if it runs kube-fledged's controller
 */
public record PodTraits(
        boolean optedOut,
        List<String> claims,
        String remoteVolume,
        @Nullable CacheJob cacheJob,
        boolean claimsDevices,
        List<String> imageVolumes,
        String ignore,
        Map<String, String> labels,
        Resources requests,
        @Nullable Portability portability,
        @Nullable CacheController cacheController) {
    public static final PodTraits NONE =
            new PodTraits(false, List.of(), "", null, false, List.of(), "", Map.of(), Resources.NONE, null, null);

    public PodTraits with(@Nullable CacheJob job, @Nullable CacheController controller) {
        return new PodTraits(
                optedOut,
                claims,
                remoteVolume,
                job,
                claimsDevices,
                imageVolumes,
                ignore,
                labels,
                requests,
                portability,
                controller);
    }
}
