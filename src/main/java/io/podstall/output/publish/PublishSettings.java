package io.podstall.output.publish;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * @param events whether findings and repairs are written as Kubernetes Events
 * @param history whether the last day's incidents and repairs are kept in a ConfigMap
 */
public record PublishSettings(boolean events, List<Webhook> webhooks, boolean history) {

    /**
     * @param secretFile holds the key that deliveries are signed with; null leaves them unsigned
     * @param caFile holds the certificates to trust for this receiver; null trusts those of the JVM
     */
    public record Webhook(
            URI url, @Nullable Path secretFile, @Nullable Path caFile) {}
}
