package io.podstall.codec;

import java.io.IOException;
import java.io.Reader;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** YAML as the same trees that JSON gives. */
public final class Yamls {
    private Yamls() {}

    /** For small files whose documents are no lists. */
    public static void forEachDocument(Reader text, Consumer<Tree> onDocument) throws IOException {
        Consumer<Tree> whole = document -> {
            if (document.value() instanceof YamlTrees.Damaged damaged) {
                throw damaged.fault();
            }
            onDocument.accept(document);
        };
        read(text, 0, (list, item) -> whole.accept(item), whole);
    }

    static void read(Reader text, int linesBefore, BiConsumer<Tree, Tree> onListAndItem, Consumer<Tree> onDocument)
            throws IOException {
        try {
            new YamlTrees(text, linesBefore, onListAndItem, onDocument).readAll();
        } catch (YAMLException | IllegalArgumentException e) {
            if (e.getCause() instanceof IOException unreadable) {
                throw unreadable;
            }
            throw malformed(e, linesBefore);
        }
    }

    /** The document with the line of each part, for errors that point there. Null if it is empty. */
    public static @Nullable Node compose(String text) {
        try {
            LoaderOptions limits = new LoaderOptions();
            return new Composer(new ParserImpl(new StreamReader(text), limits), new Resolver(), limits).getSingleNode();
        } catch (YAMLException | IllegalArgumentException e) {
            throw malformed(e, 0);
        }
    }

    /** SnakeYAML's own message spans lines and quotes the input, which may hold a credential. */
    private static MalformedException malformed(RuntimeException e, int linesBefore) {
        if (e instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
            int line = linesBefore + marked.getProblemMark().getLine() + 1;
            return new MalformedException("not valid YAML at line " + line + ": " + marked.getProblem(), e);
        }
        return new MalformedException(
                "not valid YAML: " + (e instanceof YAMLException ? e.getMessage() : "an escape is out of range"), e);
    }
}
