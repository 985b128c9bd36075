package io.podstall.codec;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import com.google.gson.ReflectionAccessFilter.FilterResult;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.util.Times;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.translate.JavaUnicodeEscaper;

/** How values become JSON. A record's component names are its field names, which JsonFormsTest pins. */
final class JsonOutput {
    private static final JsonSerializer<Object> LABEL = (value, type, context) -> new JsonPrimitive(value.toString());
    private static final JsonSerializer<Instant> TIME = (time, type, context) -> new JsonPrimitive(Times.format(time));
    private static final JsonSerializer<Tree> TREE = (tree, type, context) -> context.serialize(tree.value());

    static final Gson GSON = new GsonBuilder()
            .registerTypeHierarchyAdapter(Enum.class, LABEL)
            .registerTypeHierarchyAdapter(Path.class, LABEL)
            .registerTypeAdapter(Kind.class, LABEL)
            .registerTypeAdapter(RepairType.class, LABEL)
            .registerTypeAdapter(Instant.class, TIME)
            .registerTypeAdapter(Tree.class, TREE)
            // Any other class fails, instead of showing its private fields.
            .addReflectionAccessFilter(type -> type.isRecord() ? FilterResult.ALLOW : FilterResult.BLOCK_ALL)
            .serializeNulls()
            .disableHtmlEscaping()
            .create();

    private static final Gson PRETTY = GSON.newBuilder().setPrettyPrinting().create();
    private static final Pattern NOT_ASCII = Pattern.compile("\\P{ASCII}+");

    private JsonOutput() {}

    /** The text is ASCII, so that no control or direction character from a cluster reaches a terminal. */
    static String write(Object value, boolean pretty) {
        String json = (pretty ? PRETTY : GSON).toJson(value);
        return NOT_ASCII
                .matcher(json)
                .replaceAll(run ->
                        Matcher.quoteReplacement(JavaUnicodeEscaper.above(0).translate(run.group())));
    }
}
