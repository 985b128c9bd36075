package io.podstall.cluster.kube;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.List;

/**
 * Converts the official client's models. The client's own JSON class loads all 750 of them, which takes 17 MiB. The jar
 * holds only the models that pom.xml lists.
 */
final class Models {
    /** A Lease's times need exactly six fraction digits, and other times allow them. */
    private static final DateTimeFormatter MICRO_TIME =
            new DateTimeFormatterBuilder().appendInstant(6).toFormatter();

    private static final JsonSerializer<OffsetDateTime> WRITE_TIME =
            (time, type, context) -> new JsonPrimitive(MICRO_TIME.format(time));
    private static final JsonDeserializer<OffsetDateTime> READ_TIME =
            (json, type, context) -> OffsetDateTime.parse(json.getAsString());
    private static final JsonDeserializer<byte[]> READ_BYTES =
            (json, type, context) -> Base64.getDecoder().decode(json.getAsString());
    private static final List<JsonElement> EMPTY = List.of(new JsonArray(), new JsonObject());
    private static final Gson GSON = new GsonBuilder()
            .registerTypeAdapter(OffsetDateTime.class, WRITE_TIME)
            .registerTypeAdapter(OffsetDateTime.class, READ_TIME)
            .registerTypeAdapter(byte[].class, READ_BYTES)
            .create();

    private Models() {}

    /** Unknown fields are ignored, and a missing object reads as an empty one. */
    static <T> T read(Tree object, Class<T> type) {
        return GSON.fromJson(object.isObject() ? Json.compact(object) : "{}", type);
    }

    static JsonObject write(Object model) {
        JsonObject json = GSON.toJsonTree(model).getAsJsonObject();
        // Models start with empty maps and lists. In a merge patch, the lists would erase finalizers and owners.
        if (json.get("metadata") instanceof JsonObject metadata) {
            metadata.asMap().values().removeIf(EMPTY::contains);
        }
        json.asMap().values().removeIf(EMPTY::contains);
        return json;
    }
}
