package io.podstall.codec;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.util.Text;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Builds the same trees as {@link JsonTrees} from SnakeYAML's events, since its own loader holds a document whole. */
final class YamlTrees {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    record Damaged(Tree remains, MalformedException fault) {}

    private record Anchored(@Nullable Object value, int values, int height) {}

    private final Parser parser;
    private final int linesBefore;
    private final BiConsumer<Tree, Tree> onListAndItem;
    private final Consumer<Tree> onDocument;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int anchoredValues;
    private int values;
    private int deepest;

    /** What is wrong with the object being read, though the reading can go on. */
    private @Nullable MalformedException damage;

    /** The items of a list are handed over one by one, each with the fields that preceded it, and then the list. */
    YamlTrees(Reader text, int linesBefore, BiConsumer<Tree, Tree> onListAndItem, Consumer<Tree> onDocument) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        this.parser = new ParserImpl(new StreamReader(text), options);
        this.linesBefore = linesBefore;
        this.onListAndItem = onListAndItem;
        this.onDocument = onDocument;
    }

    void readAll() {
        while (!parser.checkEvent(Event.ID.StreamEnd)) {
            if (parser.getEvent().is(Event.ID.DocumentStart)) {
                anchors.clear();
                anchoredValues = 0;
                values = 0;
                document();
            }
        }
    }

    private void document() {
        Tree list = new Tree(Map.of());
        if (parser.checkEvent(Event.ID.SequenceStart)) {
            items(list);
            onDocument.accept(new Tree(Map.of("items", List.of())));
        } else if (!parser.checkEvent(Event.ID.MappingStart)) {
            Optional.ofNullable(value(0)).map(Tree::new).ifPresent(onDocument);
        } else {
            parser.getEvent();
            Map<String, @Nullable Object> fields = new LinkedHashMap<>();
            while (!parser.checkEvent(Event.ID.MappingEnd)) {
                String key = key();
                // Outputs that were appended to one file have no --- between them.
                if (fields.containsKey(key)) {
                    onDocument.accept(checked(fields));
                    fields = new LinkedHashMap<>();
                    values = 0;
                }
                boolean streams = key.equals("items") && parser.checkEvent(Event.ID.SequenceStart);
                fields.put(key, streams ? items(new Tree(fields)) : value(1));
            }
            onDocument.accept(checked(fields));
        }
    }

    private List<Object> items(Tree list) {
        parser.getEvent();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            values = 0;
            Optional.ofNullable(value(0)).ifPresent(item -> onListAndItem.accept(list, checked(item)));
        }
        parser.getEvent();
        return List.of();
    }

    /** A damaged object is handed over with its fault, since only its kind says whether that matters. */
    private Tree checked(Object object) {
        MalformedException found = damage;
        damage = null;
        return new Tree(found == null ? object : new Damaged(new Tree(object), found));
    }

    private @Nullable Object value(int depth) {
        NodeEvent event = (NodeEvent) parser.getEvent();
        if (event instanceof AliasEvent) {
            Anchored target = anchors.get(event.getAnchor());
            if (target == null) {
                throw invalid(event, "the alias *" + Text.clip(event.getAnchor(), 40) + " names no anchor");
            }
            count(event, target.values(), depth + target.height());
            return target.value();
        }
        int valuesBefore = values;
        int deepestBefore = deepest;
        deepest = depth;
        count(event, 1, depth);
        Object value = event instanceof ScalarEvent scalar
                ? scalar(scalar)
                : event.is(Event.ID.SequenceStart) ? sequence(depth) : mapping(depth);
        if (event.getAnchor() != null) {
            // Anchors outlive their object, so together they may hold no more than one.
            anchoredValues += values - valuesBefore;
            if (anchoredValues > Limits.VALUES) {
                throw Limits.tooManyValues(lineOf(event));
            }
            anchors.put(event.getAnchor(), new Anchored(value, values - valuesBefore, deepest - depth));
        }
        deepest = Math.max(deepest, deepestBefore);
        return value;
    }

    /** Times and numbers stay as written: a name such as 0123 or 1e3 must not change. */
    private static @Nullable Object scalar(ScalarEvent scalar) {
        String text = scalar.getValue();
        if (scalar.isPlain() && (text.equals("true") || text.equals("false"))) {
            return text.equals("true");
        }
        return scalar.isPlain() && NULLS.contains(text) ? null : text;
    }

    private Object sequence(int depth) {
        List<@Nullable Object> elements = new ArrayList<>();
        while (!parser.checkEvent(Event.ID.SequenceEnd)) {
            elements.add(value(depth + 1));
        }
        parser.getEvent();
        return elements;
    }

    private Object mapping(int depth) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        while (!parser.checkEvent(Event.ID.MappingEnd)) {
            Event at = parser.peekEvent();
            String key = key();
            if (fields.containsKey(key)) {
                // With two kinds, it is two objects that have run together, and either may be needed.
                if (depth == 0 && key.equals("kind")) {
                    throw twice(at, key);
                }
                damage = requireNonNullElse(damage, twice(at, key));
            }
            fields.put(key, value(depth + 1));
        }
        parser.getEvent();
        Tree merged = new Tree(fields.remove("<<"));
        for (Tree source : merged.isObject() ? List.of(merged) : merged.list()) {
            if (source.value() instanceof Map<?, ?> defaults) {
                defaults.forEach((key, value) -> fields.putIfAbsent(String.valueOf(key), value));
            }
        }
        return fields;
    }

    private String key() {
        Event event = parser.getEvent();
        if (event instanceof ScalarEvent scalar) {
            return scalar.getValue();
        }
        throw invalid(event, "a key is not plain text, as in a template that was not filled in");
    }

    private void count(Event at, int more, int depth) {
        values += more;
        deepest = Math.max(deepest, depth);
        if (depth > Limits.DEPTH || values > Limits.VALUES) {
            throw depth > Limits.DEPTH ? Limits.tooDeep(lineOf(at)) : Limits.tooManyValues(lineOf(at));
        }
    }

    private MalformedException twice(Event at, String key) {
        return invalid(at, "the key " + Text.clip(key, 40) + " is given twice; was a line that began an item cut?");
    }

    private MalformedException invalid(Event at, String problem) {
        return new MalformedException("not valid YAML at line " + lineOf(at) + ": " + problem);
    }

    private int lineOf(Event event) {
        return linesBefore + event.getStartMark().getLine() + 1;
    }
}
