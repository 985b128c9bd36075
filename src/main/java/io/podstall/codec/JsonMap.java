package io.podstall.codec;

import io.podstall.model.util.Times;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A JSON object that is built field by field. Fields keep their order, even when they are replaced. */
public final class JsonMap extends LinkedHashMap<String, @Nullable Object> {
    private static final Map<Class<?>, RecordComponent[]> COMPONENTS = new ConcurrentHashMap<>();

    /** The fields of a map, or the components of a record; JsonFormsTest pins the latter. Anything else has none. */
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
        } else if (source instanceof Record) {
            for (RecordComponent field : COMPONENTS.computeIfAbsent(source.getClass(), Class::getRecordComponents)) {
                try {
                    put(field.getName(), field.getAccessor().invoke(source));
                } catch (ReflectiveOperationException e) {
                    throw new IllegalArgumentException("not a public record: " + source.getClass(), e);
                }
            }
        }
        return this;
    }
}
