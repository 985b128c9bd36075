package io.podstall.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

final class JsonWire extends Wire {
    private final JsonParser parser;

    JsonWire(Decoders decoders, ResourceKind kind, InputStream body) throws IOException {
        super(decoders, kind);
        // Given bytes, Jackson would block here to detect their encoding.
        parser = Json.FACTORY.createParser(new InputStreamReader(body, UTF_8));
    }

    @Override
    public Page readPage(Consumer<Change> onItem) throws IOException {
        try {
            parser.nextToken();
            Tree list = new JsonTrees(parser, 0)
                    .readStreamingItems((ignored, item) -> onItem.accept(decoders.decode(kind, item)));
            ListMeta meta = new ListMeta();
            if (list.has("metadata")) {
                list.get("metadata").asValue().read(LIST_META, meta);
            }
            return meta.build();
        } catch (JsonProcessingException e) {
            throw Json.malformed(e, 0);
        }
    }

    @Override
    public @Nullable WatchEvent nextEvent() throws IOException {
        Tree frame;
        try {
            if (parser.nextToken() == null) {
                return null;
            }
            frame = new JsonTrees(parser, 0).read();
        } catch (JsonProcessingException e) {
            throw Json.malformed(e, 0);
        }
        try {
            return event(frame.text("type"), frame.get("object").asValue());
        } catch (MalformedException e) {
            return unreadable(e);
        }
    }
}
