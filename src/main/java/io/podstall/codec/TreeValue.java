package io.podstall.codec;

import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A value of parsed JSON or YAML: a map, a list or a scalar. */
record TreeValue(Object tree) implements Value {
    /** Other YAML libraries write a time back with a space for its T, or with no colon in its offset. */
    private static final DateTimeFormatter TIME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendPattern("[XXX][XX]")
            .toFormatter(Locale.ROOT);

    @Override
    public String text() {
        if (tree instanceof Map || tree instanceof List) {
            throw wrongType("text");
        }
        return tree.toString();
    }

    @Override
    public long number() {
        try {
            return Long.parseLong(text().endsWith(".0") ? text().substring(0, text().length() - 2) : text());
        } catch (NumberFormatException e) {
            throw wrongType("a whole number");
        }
    }

    @Override
    public boolean flag() {
        if (text().equalsIgnoreCase("true") || text().equalsIgnoreCase("false")) {
            return Boolean.parseBoolean(text());
        }
        throw wrongType("true or false");
    }

    @Override
    public Instant time() {
        try {
            OffsetDateTime time = OffsetDateTime.parse(text().replace(' ', 'T'), TIME);
            if (time.getYear() > 9999) {
                throw wrongType("an RFC 3339 time");
            }
            return Times.latest(Times.UNKNOWN, time.toInstant());
        } catch (DateTimeParseException e) {
            throw wrongType("an RFC 3339 time");
        }
    }

    @Override
    public <T> T read(Schema<T> schema, T target) {
        if (!(tree instanceof Map<?, ?> map)) {
            throw wrongType("an object");
        }
        for (Schema.Field<T> field : schema.fields()) {
            Object value = map.get(field.name());
            try {
                if (value != null) {
                    new TreeValue(value).readField(field, target);
                }
            } catch (MalformedException e) {
                throw new MalformedException(field.name() + ": " + e.getMessage(), e);
            }
        }
        return target;
    }

    @Override
    public <T> void readEntries(Schema<T> keys, T target) {
        read(keys, target);
    }

    @Override
    public void forEachEntry(BiConsumer<String, Value> onEntry) {
        if (!(tree instanceof Map<?, ?> map)) {
            throw wrongType("an object");
        }
        map.forEach((key, value) ->
                onEntry.accept(String.valueOf(key).intern(), new TreeValue(value == null ? "" : value)));
    }

    @Override
    public Tree asTree() {
        return new Tree(tree);
    }

    @Override
    public boolean mentions(String key) {
        return holds(tree, key);
    }

    private static boolean holds(@Nullable Object tree, String key) {
        return tree instanceof Map<?, ?> map
                && (map.containsKey(key) || map.values().stream().anyMatch(inner -> holds(inner, key)));
    }

    private <T> void readField(Schema.Field<T> field, T target) {
        if (!field.repeated()) {
            field.handler().read(target, this);
        } else if (tree instanceof List<?> elements) {
            elements.stream()
                    .filter(Objects::nonNull)
                    .forEach(e -> field.handler().read(target, new TreeValue(e)));
        } else {
            throw wrongType("a list");
        }
    }

    private MalformedException wrongType(String wanted) {
        String found = tree instanceof Map
                ? "an object"
                : tree instanceof List ? "a list" : '"' + Text.clip(Redaction.mask(tree.toString()), 60) + '"';
        return new MalformedException("expected " + wanted + ", found " + found);
    }

    @Override
    public Value copy() {
        return this;
    }
}
