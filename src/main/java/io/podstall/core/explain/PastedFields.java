package io.podstall.core.explain;

import io.podstall.model.objects.Resources;
import io.podstall.model.util.Quantities;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The fields of describe output that are compared between objects, as text. */
public final class PastedFields {
    /** What the pods of a node have asked for. */
    public static final String ALLOCATED = "Allocated resources";

    private final Map<String, List<String>> byKey = new HashMap<>(0);

    /** A field that is there and has no value has an empty list. */
    void add(String key, String value) {
        List<String> values = byKey.computeIfAbsent(key, absent -> new ArrayList<>(1));
        if (!value.isEmpty() && !value.equals("<none>")) {
            values.add(value);
        }
    }

    public boolean has(String key) {
        return byKey.containsKey(key);
    }

    public List<String> list(String key) {
        return byKey.getOrDefault(key, List.of());
    }

    public String text(String key) {
        return list(key).stream().findFirst().orElse("");
    }

    /** For values such as app=web. */
    public Map<String, String> pairs(String key) {
        Map<String, String> pairs = new TreeMap<>();
        list(key).stream()
                .map(value -> value.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> pairs.put(pair[0], pair[1]));
        return pairs;
    }

    /** For values such as cpu=2. Those of one resource add up. */
    public Resources amounts(String key) {
        return list(key).stream()
                .map(value -> value.split("=", 2))
                .filter(pair -> pair.length == 2)
                .map(pair -> new Resources(Map.of(pair[0], Quantities.parse(pair[1]))))
                .reduce(Resources.NONE, Resources::plus);
    }
}
