package io.podstall.codec;

import com.google.gson.JsonObject;
import io.podstall.model.util.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object that is built field by field. Fields keep their order, even when they are replaced. */
public final class JsonMap extends LinkedHashMap<String, @Nullable Object> {
    /** The fields of a map, a JSON object or a record. Anything else has none. */
    public static JsonMap of(@Nullable Object source) {
        return new JsonMap().withAll(source);
    }

    public JsonMap with(String key, @Nullable Object value) {
        put(key, value);
        return this;
    }

    /** Leaves out an empty text or list, false and an unknown time, which a {@link Tree} reads back as just that. */
    public JsonMap withIfAny(String key, Object value) {
        return List.of("", List.of(), false, Times.UNKNOWN).contains(value) ? this : with(key, value);
    }

    public JsonMap withAll(@Nullable Object source) {
        if (source instanceof Map<?, ?> fields) {
            fields.forEach((key, value) -> put(String.valueOf(key), value));
        } else if (source instanceof Record || source instanceof JsonObject) {
            putAll(JsonOutput.GSON.toJsonTree(source).getAsJsonObject().asMap());
        }

        return this;
    }
}
