package io.podstall.output.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.Json;
import io.podstall.model.util.BadInputException;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The filters and paging of one request for a list. */
final class Listing<T> {
    private static final int DEFAULT_LIMIT = 500;
    private static final int MAX_LIMIT = 5000;

    /** @param value may give a list, of which one must be wanted */
    record Filter<T>(String name, Function<T, @Nullable Object> value) {}

    private final List<Filter<T>> filters;
    private final Map<String, List<String>> parameters = new HashMap<>();
    private final int limit;
    private final int offset;
    private final String after;

    /** A misspelt filter is refused, since ignoring it would answer another question. */
    Listing(HttpServerRequest request, List<Filter<T>> filters, String... otherParameters) {
        this.filters = filters;
        List<String> known = new ArrayList<>(filters.stream().map(Filter::name).toList());
        known.addAll(List.of(otherParameters));
        known.addAll(List.of("limit", "offset", "continue"));
        try {
            request.params().forEach((name, value) -> {
                if (!known.contains(name)) {
                    throw new BadInputException(
                            "unknown parameter \"" + name + "\"; there are " + String.join(", ", known));
                }
                parameters.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
            });
            after = new String(Base64.getUrlDecoder().decode(single("continue", "")), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("the query, or its continue token, is malformed", e);
        }
        String size = single("limit", Integer.toString(DEFAULT_LIMIT));
        limit = size.matches("\\d{1,9}") ? Math.min(MAX_LIMIT, Integer.parseInt(size)) : 0;
        if (limit == 0) {
            throw new BadInputException("limit must be a number above 0");
        }
        String skipped = single("offset", "0");
        if (!skipped.matches("\\d{1,9}")) {
            throw new BadInputException("offset must be a number, 0 or more");
        }
        offset = Integer.parseInt(skipped);
    }

    Search search() {
        return new Search(String.join(" ", parameters.getOrDefault("q", List.of())));
    }

    boolean flag(String name) {
        String value = single(name, "false");
        if (!value.equals("true") && !value.equals("false")) {
            throw new BadInputException(name + " must be true or false");
        }
        return value.equals("true");
    }

    boolean admits(T item) {
        return filters.stream()
                .allMatch(filter -> admits(filter.name(), filter.value().apply(item)));
    }

    /** A filter that is given more than once admits any of its values. */
    boolean admits(String filter, @Nullable Object value) {
        if (value instanceof List<?> values) {
            return admitsAny(filter, values);
        }
        List<String> wanted = parameters.get(filter);
        return wanted == null || (value != null && wanted.contains(value.toString()));
    }

    boolean names(String parameter, Object value) {
        return parameters.getOrDefault(parameter, List.of()).contains(value.toString());
    }

    boolean admitsAny(String filter, List<?> values) {
        return !parameters.containsKey(filter) || values.stream().anyMatch(value -> admits(filter, value));
    }

    /**
     * The token is a key, so an item that stays is seen exactly once while others come and go. An offset makes no such
     * promise, but lets a person jump to any page.
     */
    <E> Map<String, @Nullable Object> page(
            String field, Stream<E> items, Function<E, String> key, Function<E, Object> toJson) {
        TreeMap<String, E> sorted = new TreeMap<>();
        items.forEach(item -> sorted.put(key.apply(item), item));
        SortedMap<String, E> rest = sorted.tailMap(after, false);
        List<E> page = rest.values().stream().skip(offset).limit(limit).toList();
        String next = rest.size() > offset + limit
                ? Base64.getUrlEncoder()
                        .withoutPadding()
                        .encodeToString(key.apply(page.get(limit - 1)).getBytes(UTF_8))
                : null;
        return Json.object(field, page.stream().map(toJson).toList(), "total", sorted.size(), "continue", next);
    }

    private String single(String name, String fallback) {
        return parameters.getOrDefault(name, List.of(fallback)).get(0);
    }
}
