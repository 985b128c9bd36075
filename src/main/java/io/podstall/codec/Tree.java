package io.podstall.codec;

import io.podstall.model.util.Redaction;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Lenient access to parsed JSON or YAML: what is missing, or of another type, reads as empty. */
public record Tree(@Nullable Object value) {
    public Tree get(String... path) {
        Object at = value;
        for (String key : path) {
            at = at instanceof Map<?, ?> map ? map.get(key) : null;
        }
        return new Tree(at);
    }

    public String text(String... path) {
        Object found = get(path).value;
        return found == null || found instanceof Map || found instanceof List ? "" : found.toString();
    }

    /** Free text, which may be shown. */
    public String message(String... path) {
        return Redaction.mask(text(path));
    }

    public boolean isTrue(String... path) {
        return text(path).equals("true");
    }

    /** Throws {@link MalformedException} if there is something else. */
    public long number(String... path) {
        return has(path) ? get(path).asValue().number() : 0;
    }

    /** Throws {@link MalformedException} if there is something else. */
    public Instant time(String... path) {
        return has(path) ? get(path).asValue().time() : Times.UNKNOWN;
    }

    public List<Tree> list(String... path) {
        return get(path).value instanceof List<?> list
                ? list.stream().map(Tree::new).toList()
                : List.of();
    }

    public boolean has(String... path) {
        return get(path).value != null;
    }

    /** For labels and the like. */
    public Map<String, String> texts(String... path) {
        Map<String, String> all = new TreeMap<>();
        JsonMap.of(get(path).value()).forEach((key, text) -> all.put(key, String.valueOf(text)));
        return all;
    }

    public boolean isObject() {
        return value instanceof Map;
    }

    Value asValue() {
        return new TreeValue(value == null ? "null" : value);
    }
}
