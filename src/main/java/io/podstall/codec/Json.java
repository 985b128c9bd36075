package io.podstall.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import io.podstall.model.util.Times;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** JSON as trees of maps, lists and scalars. */
public final class Json {
    /** Output is ASCII, so that no control or direction character from a cluster reaches a terminal. */
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .build();

    /** Objects that were trimmed by hand are left with comments and with commas before a bracket. */
    static final JsonFactory FOR_FILES = new JsonFactoryBuilder(FACTORY)
            .enable(
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS)
            .build();

    private Json() {}

    /** An object that keeps its keys in the order given, from alternating keys and values. */
    public static Map<String, @Nullable Object> object(@Nullable Object... keysAndValues) {
        Map<String, @Nullable Object> object = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            object.put(String.valueOf(keysAndValues[i]), keysAndValues[i + 1]);
        }
        return object;
    }

    public static <T> List<Object> array(Collection<T> elements, Function<T, Object> toJson) {
        return elements.stream().map(toJson).toList();
    }

    public static Tree parse(String json) {
        try (JsonParser parser = FACTORY.createParser(json)) {
            parser.nextToken();
            Tree tree = new JsonTrees(parser, 0).read();
            if (parser.nextToken() != null) {
                throw new MalformedException("not valid JSON: more follows the first value");
            }
            return tree;
        } catch (JsonProcessingException e) {
            throw malformed(e, 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String compact(Object tree) {
        return write(tree, null);
    }

    public static String pretty(Object tree) {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        return write(
                tree, new DefaultPrettyPrinter(separators).withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
    }

    static MalformedException malformed(JsonProcessingException e, int linesBefore) {
        JsonLocation at = e.getLocation();
        String where = at == null ? "" : " at line " + (linesBefore + at.getLineNr()) + ", column " + at.getColumnNr();
        // Jackson's text goes on to name its own classes and features.
        String problem = e.getOriginalMessage()
                .replaceFirst("(?s)(:? \\((for|start marker|from `)|: enable `|: was expecting \\(JSON).*", "");
        return new MalformedException("not valid JSON" + where + ": " + problem, e);
    }

    private static String write(Object tree, @Nullable DefaultPrettyPrinter printer) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = FACTORY.createGenerator(text)) {
            generator.setPrettyPrinter(printer);
            writeValue(generator, tree);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static void writeValue(JsonGenerator generator, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> map) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                generator.writeFieldName(String.valueOf(entry.getKey()));
                writeValue(generator, entry.getValue());
            }
            generator.writeEndObject();
        } else if (value instanceof Collection<?> elements) {
            generator.writeStartArray();
            for (Object element : elements) {
                writeValue(generator, element);
            }
            generator.writeEndArray();
        } else if (value instanceof Tree tree) {
            writeValue(generator, tree.value());
        } else if (value instanceof Instant time) {
            generator.writeString(Times.format(time));
        } else if (value == null || value instanceof Number || value instanceof Boolean) {
            generator.writeObject(value);
        } else {
            generator.writeString(value.toString());
        }
    }
}
