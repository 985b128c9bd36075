package io.podstall.codec;

import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The bodies of list and watch responses, in one encoding. Nothing larger than one object is held. */
public abstract sealed class Wire permits ProtobufWire, JsonWire {
    public static final String PROTOBUF = "application/vnd.kubernetes.protobuf";

    static final Schema<ListMeta> LIST_META = new Schema<ListMeta>()
            .field(2, "resourceVersion", (meta, value) -> meta.version = value.text())
            .field(3, "continue", (meta, value) -> meta.next = value.text());

    private static final Schema<ListMeta> BOOKMARK = new Schema<ListMeta>()
            .nested(
                    1,
                    "metadata",
                    new Schema<ListMeta>().field(6, "resourceVersion", (meta, value) -> meta.version = value.text()));

    /** One page of a list. Its continue token, {@code next}, is empty on the last. */
    public record Page(String version, String next) {}

    static final class ListMeta {
        String version = "";
        String next = "";

        /** An answer with no version is not a list, and must not pass for an empty one. */
        Page build() {
            if (version.isEmpty()) {
                throw new MalformedException("the answer is not a Kubernetes list");
            }
            return new Page(version, next);
        }
    }

    final Decoders decoders;
    final ResourceKind kind;

    Wire(Decoders decoders, ResourceKind kind) {
        this.decoders = decoders;
        this.kind = kind;
    }

    /** Follows the response's type, since a server may answer JSON when asked for protobuf. */
    public static Wire of(Decoders decoders, ResourceKind kind, String contentType, InputStream body)
            throws IOException {
        return contentType.startsWith(PROTOBUF)
                ? new ProtobufWire(decoders, kind, body)
                : new JsonWire(decoders, kind, body);
    }

    public abstract Page readPage(Consumer<Change> onItem) throws IOException;

    /** Blocks for the next frame; null when the stream has ended between frames. */
    public abstract @Nullable WatchEvent nextEvent() throws IOException;

    final WatchEvent event(String type, Value object) {
        return switch (type) {
            case "ADDED", "MODIFIED" -> new WatchEvent.Changed(decoders.decode(kind, object, false));
            case "DELETED" -> new WatchEvent.Changed(decoders.decode(kind, object, true));
            case "BOOKMARK" -> new WatchEvent.Bookmark(object.read(BOOKMARK, new ListMeta()).version);
            case "ERROR" -> new WatchEvent.Failed(ApiStatus.read(object));
            default -> throw new MalformedException("unknown type \"" + Text.clip(type, 40) + "\"");
        };
    }

    /** A frame that is whole but makes no sense; the stream can go on after it. */
    final WatchEvent unreadable(MalformedException e) {
        String problem = "a watch event of " + kind.plural() + " cannot be decoded: " + e.getMessage();
        return new WatchEvent.Changed(new Decoded(new Change.Unreadable(kind, "", problem), ""));
    }
}
