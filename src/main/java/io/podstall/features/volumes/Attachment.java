package io.podstall.features.volumes;

import io.podstall.model.objects.Node;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Times;
import java.time.Instant;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A VolumeAttachment.
 *
 * @param volume the PersistentVolume, or empty for a volume that a pod defines itself
 * @param deletedAt when the detach was asked for
 */
public record Attachment(
        Subject subject,
        String volume,
        String node,
        String driver,
        Instant createdAt,
        Instant deletedAt,
        String detachError,
        Instant detachFailedAt)
        implements Resource {
    @Override
    public ResourceKind kind() {
        return ResourceKind.ATTACHMENT;
    }

    @Override
    public Instant latestTime() {
        return Times.latest(createdAt, deletedAt, detachFailedAt);
    }

    /** Whether the node's kubelet says that it has the volume mounted, or wants to. */
    boolean isUsedBy(Node user) {
        String prefix = "kubernetes.io/csi/" + driver + "^";
        return user.volumesInUse().stream()
                .filter(inUse -> inUse.startsWith(prefix))
                .map(inUse -> "csi-" + DigestUtils.sha256Hex(inUse.substring(prefix.length()) + driver + user.name()))
                .anyMatch(subject.name()::equals);
    }
}
