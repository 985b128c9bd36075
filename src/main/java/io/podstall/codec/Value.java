package io.podstall.codec;

import java.time.Instant;
import java.util.Map;
import java.util.function.BiConsumer;

/** The value of one field, in either encoding. Asking for the wrong type throws {@link MalformedException}. */
public interface Value {
    /** Messages are cut to this length, which bounds what one object can make podstall hold. */
    int MAX_MESSAGE_LENGTH = 2048;

    String text();

    long number();

    boolean flag();

    Instant time();

    /** A resource quantity as written, such as 24Mi. */
    default String quantity() {
        return text();
    }

    /** A count or a percentage as written, such as 2 or 25%. */
    default String intOrString() {
        return text();
    }

    /** Reads a nested object's fields into the target, and returns the target. */
    <T> T read(Schema<T> schema, T target);

    /** Reads a map of strings, whose wanted keys are the schema's names. */
    <T> void readEntries(Schema<T> keys, T target);

    /** One to keep until the object has been read. Only {@link #read} and {@link #mentions} are sure to leave it as it was. */
    Value copy();

    /** Visits a map whose keys are not known beforehand. Each key is a {@link #symbol}. */
    void forEachEntry(BiConsumer<String, Value> onEntry);

    /** For a part of a custom resource, which has no protobuf form. */
    Tree asTree();

    /** For a set of managed fields: whether it holds the key, at any depth. */
    boolean mentions(String key);

    /** Text that many objects repeat, held once. */
    default String symbol() {
        return text().intern();
    }

    /** Free text, which may be shown. */
    default String message() {
        return FreeText.clean(text());
    }

    /** Adds a map of strings to the given one, each held once. */
    default void readSymbols(Map<String, String> into) {
        forEachEntry((key, value) -> into.put(key, value.symbol()));
    }
}
