package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.time.temporal.ChronoUnit.SECONDS;

import io.kubernetes.client.openapi.models.CoreV1Event;
import io.kubernetes.client.openapi.models.V1EventSource;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ObjectReference;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** Writes Events. A repeat, from any replica, raises the count of the first. */
public record EventWriter(Api api) {
    private static final int MAX_MESSAGE_BYTES = 1024;
    private static final int MAX_NAME_PREFIX = 200;

    /** Events with the same subject, reason and topic are one. */
    public void write(Subject about, boolean warning, String reason, String topic, String message)
            throws KubeException {
        String prefix = about.name()
                .substring(0, Math.min(about.name().length(), MAX_NAME_PREFIX))
                .replaceFirst("[.-]+$", "");
        String hash =
                DigestUtils.sha256Hex(about.uid() + "/" + reason + "/" + topic).substring(0, 16);
        String namespace = about.namespace().isEmpty() ? "default" : about.namespace();
        Target target = Target.of(ResourceKind.EVENT, namespace, prefix + "." + hash);
        OffsetDateTime now =
                api.connection().clock().instant().truncatedTo(SECONDS).atOffset(UTC);
        CoreV1Event event = new CoreV1Event().message(truncate(message)).lastTimestamp(now);
        Optional<Tree> earlier = api.get(target);
        if (earlier.isPresent()) {
            api.patch(target, "", Models.write(event.count((int) earlier.get().number("count") + 1)));
            return;
        }
        Optional<ResourceKind> kind = ResourceKind.named("", about.kind());
        V1ObjectReference involved = new V1ObjectReference()
                .apiVersion(kind.map(ResourceKind::apiVersion).orElse(""))
                .kind(about.kind())
                .namespace(about.namespace())
                .name(about.name())
                // kubectl looks for a node's Events under its name as the UID.
                .uid(about.kind().equals(ResourceKind.NODE.kind()) ? about.name() : about.uid());
        event.apiVersion("v1")
                .kind("Event")
                .metadata(new V1ObjectMeta().name(target.name()))
                .involvedObject(involved)
                .type(warning ? "Warning" : "Normal")
                .reason(reason)
                .source(new V1EventSource().component(Names.REPORTER))
                .reportingComponent(Names.REPORTER)
                .firstTimestamp(now)
                .count(1);
        api.create(target, Models.write(event));
    }

    /** The API's limit is in bytes. */
    private static String truncate(String message) {
        String text = Text.clip(Text.printable(message), MAX_MESSAGE_BYTES);
        while (text.getBytes(UTF_8).length > MAX_MESSAGE_BYTES) {
            text = Text.clip(text, text.length() * 9 / 10);
        }
        return text;
    }
}
