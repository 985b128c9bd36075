package io.podstall.app.config;

import io.podstall.codec.MalformedException;
import io.podstall.codec.Yamls;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A place in a YAML file. Whatever is wrong there is reported with its line and its path. */
record Section(String file, String path, int line, @Nullable Node node) {
    private static final Duration MAX_DURATION = Duration.ofDays(365);

    Section {
        node = node == null || node.getTag().equals(Tag.NULL) ? null : node;
    }

    static Section parse(String file, String text) {
        try {
            return new Section(file, "", 1, Yamls.compose(text));
        } catch (MalformedException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        }
    }

    boolean isPresent() {
        return node != null;
    }

    boolean isSingleValue() {
        return node instanceof ScalarNode;
    }

    /** Refuses any key but these, and any key that is given twice. */
    Section allowing(List<String> keys) {
        Set<String> seen = new HashSet<>();
        for (NodeTuple entry : entries()) {
            String key = keyOf(entry);
            Section at = child(entry);
            if (!keys.contains(key)) {
                throw at.error("unknown key; the nearest valid one is " + Spelling.nearest(key, keys));
            }
            if (!seen.add(key)) {
                throw at.error("this key is given twice");
            }
        }
        return this;
    }

    Section get(String key) {
        for (NodeTuple entry : entries()) {
            if (keyOf(entry).equals(key)) {
                return child(entry);
            }
        }
        return new Section(file, pathTo(key), line, null);
    }

    /** The elements of a list; a single value counts as a list of one. */
    List<Section> list() {
        if (!(node instanceof SequenceNode sequence)) {
            return node == null ? List.of() : List.of(this);
        }
        List<Section> elements = new ArrayList<>();
        for (Node element : sequence.getValue()) {
            elements.add(new Section(file, path + "[" + elements.size() + "]", lineOf(element), element));
        }
        return elements;
    }

    /** The noun is in the plural. */
    List<Section> listOfAtMost(int limit, String noun) {
        List<Section> elements = list();
        if (elements.size() > limit) {
            throw error("at most " + limit + " " + noun + " are allowed");
        }
        return elements;
    }

    List<Section> nonEmptyList() {
        if (list().isEmpty()) {
            throw error("at least one value is required");
        }
        return list();
    }

    String text() {
        if (node instanceof ScalarNode scalar && !scalar.getValue().isBlank()) {
            return scalar.getValue();
        }
        throw error(node == null || node instanceof ScalarNode ? "a value is required" : "expected a single value");
    }

    /** The value as {@code read} sees it, or the fallback if there is none. */
    <T> T or(T fallback, Function<Section, T> read) {
        return node == null ? fallback : read.apply(this);
    }

    boolean flag() {
        return oneOf(List.of(true, false));
    }

    int count() {
        if (!text().matches("\\d{1,6}")) {
            throw expected("a whole number from 0 to 999999");
        }
        return Integer.parseInt(text());
    }

    Duration duration() {
        Duration total = Durations.parse(text())
                .orElseThrow(() -> expected("a duration with its unit, such as 20s, 2m or 1h30m"));
        if (total.compareTo(MAX_DURATION) > 0) {
            throw expected("a duration of at most 365d");
        }
        return total;
    }

    /** The choice whose {@code toString} is the value. */
    <T> T oneOf(List<T> choices) {
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(text()))
                .findFirst()
                .orElseThrow(() -> expected(
                        "one of " + choices.stream().map(Object::toString).collect(Collectors.joining(", "))));
    }

    BadInputException expected(String what) {
        return error("expected " + what + ", found \"" + Text.clip(text(), 60) + "\"");
    }

    BadInputException error(String problem) {
        return new BadInputException(file + ", line " + line + ": " + (path.isEmpty() ? "" : path + ": ") + problem);
    }

    private List<NodeTuple> entries() {
        if (node instanceof MappingNode mapping) {
            return mapping.getValue();
        }
        if (node != null) {
            throw error("expected keys and values");
        }
        return List.of();
    }

    private String keyOf(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? Text.clip(key.getValue(), 80) : "?";
    }

    private Section child(NodeTuple entry) {
        return new Section(file, pathTo(keyOf(entry)), lineOf(entry.getKeyNode()), entry.getValueNode());
    }

    private String pathTo(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    private static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
