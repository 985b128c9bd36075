package io.podstall.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wanted fields of a message, by protobuf number and JSON name. All others are skipped. */
public final class Schema<T> {
    private static final int MAX_NUMBER = 63;

    public interface Handler<T> {
        void read(T target, Value value);
    }

    record Field<T>(String name, boolean repeated, Handler<T> handler) {}

    private final List<@Nullable Field<T>> byNumber = new ArrayList<>(Collections.nCopies(MAX_NUMBER + 1, null));
    private final List<Field<T>> fields = new ArrayList<>();
    private final List<byte[]> encodedNames = new ArrayList<>();

    public Schema<T> field(int number, String name, Handler<T> handler) {
        return add(number, new Field<>(name, false, handler));
    }

    /** A list; the handler sees one element at a time. */
    public Schema<T> repeated(int number, String name, Handler<T> handler) {
        return add(number, new Field<>(name, true, handler));
    }

    /** A nested object whose fields land in the same target. */
    public Schema<T> nested(int number, String name, Schema<T> inner) {
        return field(number, name, (target, value) -> value.read(inner, target));
    }

    /** A nested message in protobuf whose fields JSON puts in the parent. */
    Schema<T> inline(int number, Schema<T> inner) {
        byNumber.set(number, new Field<>("", false, (target, value) -> value.read(inner, target)));
        inner.fields.forEach(this::addName);
        return this;
    }

    /** A map of strings, such as labels. */
    public Schema<T> entries(int number, String name, Schema<T> keys) {
        return field(number, name, (target, value) -> value.readEntries(keys, target));
    }

    /** A key of a map, or a field of an object that has no protobuf form. */
    public Schema<T> key(String name, Handler<T> handler) {
        return addName(new Field<>(name, false, handler));
    }

    /** A list in an object that has no protobuf form. */
    public Schema<T> list(String name, Handler<T> handler) {
        return addName(new Field<>(name, true, handler));
    }

    /** A second JSON name for the field that was added last. */
    Schema<T> alias(String name) {
        Field<T> last = fields.get(fields.size() - 1);
        return addName(new Field<>(name, last.repeated(), last.handler()));
    }

    @Nullable
    Field<T> byNumber(long number) {
        return number <= MAX_NUMBER ? byNumber.get((int) number) : null;
    }

    @Nullable
    Field<T> byName(byte[] bytes, int start, int end) {
        for (int i = 0; i < fields.size(); i++) {
            byte[] name = encodedNames.get(i);
            if (Arrays.equals(bytes, start, end, name, 0, name.length)) {
                return fields.get(i);
            }
        }
        return null;
    }

    List<Field<T>> fields() {
        return fields;
    }

    private Schema<T> add(int number, Field<T> field) {
        // A kind may read more of a field than the shared metadata does.
        int earlier = fields.indexOf(byNumber.set(number, field));
        if (earlier >= 0) {
            fields.set(earlier, field);
            return this;
        }
        return addName(field);
    }

    private Schema<T> addName(Field<T> field) {
        fields.add(field);
        encodedNames.add(field.name().getBytes(UTF_8));
        return this;
    }
}
