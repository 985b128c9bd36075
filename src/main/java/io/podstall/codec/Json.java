package io.podstall.codec;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads JSON into trees of maps, lists and scalars, and writes those and records. */
public final class Json {
    static final JsonFactory FACTORY =
            JsonFactory.builder().disable(StreamReadFeature.AUTO_CLOSE_SOURCE).build();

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

    public static String compact(Object value) {
        return JsonOutput.write(value, false);
    }

    public static String pretty(Object value) {
        return JsonOutput.write(value, true);
    }

    static MalformedException malformed(JsonProcessingException e, int linesBefore) {
        JsonLocation at = e.getLocation();
        String where = at == null ? "" : " at line " + (linesBefore + at.getLineNr()) + ", column " + at.getColumnNr();
        // Jackson's text goes on to name its own classes and features.
        String problem = e.getOriginalMessage()
                .replaceFirst("(?s)(:? \\((for|start marker|from `)|: enable `|: was expecting \\(JSON).*", "");
        return new MalformedException("not valid JSON" + where + ": " + problem, e);
    }
}
