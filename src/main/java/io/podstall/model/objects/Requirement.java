package io.podstall.model.objects;

import io.podstall.model.util.Text;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One term of a label selector or of a node affinity. */
public record Requirement(String key, String operator, List<String> values) {
    /** What a node affinity's matchFields call a node's name. */
    public static final String NODE_NAME = "metadata.name";

    public static Requirement equal(String key, String value) {
        return new Requirement(key, "In", List.of(value));
    }

    public boolean isMetBy(Map<String, String> labels) {
        return accepts(labels.get(key));
    }

    /** The value is null if there is no such label. */
    public boolean accepts(@Nullable String value) {
        return switch (operator) {
            case "In" -> value != null && values.contains(value);
            case "NotIn" -> value == null || !values.contains(value);
            case "Exists" -> value != null;
            case "Gt" ->
                isNumber(value)
                        && values.stream()
                                .anyMatch(bound -> isNumber(bound) && Long.parseLong(value) > Long.parseLong(bound));
            case "Lt" ->
                isNumber(value)
                        && values.stream()
                                .anyMatch(bound -> isNumber(bound) && Long.parseLong(value) < Long.parseLong(bound));
            default -> value == null;
        };
    }

    private static boolean isNumber(@Nullable String text) {
        return text != null && text.matches("-?\\d{1,18}");
    }

    /** As kubectl's -l would write it. */
    @Override
    public String toString() {
        String listed = Text.some(values, 5);
        return switch (operator) {
            case "In" -> values.size() == 1 ? key + "=" + listed : key + " in (" + listed + ")";
            case "NotIn" -> key + " notin (" + listed + ")";
            case "Exists" -> key;
            case "Gt" -> key + ">" + listed;
            case "Lt" -> key + "<" + listed;
            default -> "!" + key;
        };
    }
}
