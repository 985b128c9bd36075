package io.podstall.codec;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads saved JSON or YAML: single objects, lists, several documents, watch streams and dumps, in any mix. */
public final class SavedObjects {
    private static final int MAX_AWAITING_KIND = 5000;

    /** YAML's flow style opens with a brace too, but does not quote its first key. */
    private static final Pattern JSON = Pattern.compile("\\s*(?:\\[\\s*]|(?:\\[\\s*)?\\{\\s*(?:[\"}/]|$))");

    private static final Pattern FOR_PEOPLE = Pattern.compile(
            "\\s*(?:Name: +\\S+\\s+[A-Z]|Events:|Type +Reason +Age|(?:NAMESPACE +)?(?:LAST SEEN|NAME) +[A-Z]|(?:Warning|Normal) +[A-Z]|.*kubelet\\[\\d+]: )");

    private static final Pattern LOG_LINE = Pattern.compile("(?m)^[IWE]\\d{4} \\d\\d:");

    /** Input that is whole and valid, but holds no Kubernetes object. */
    public static final class NotObjectsException extends RuntimeException {
        NotObjectsException(String message) {
            super(message);
        }
    }

    private final Decoders decoders;
    private final Consumer<Change> onChange;
    private final BiConsumer<String, Tree> onObject;
    private final Consumer<String> onLogLine;
    private final Set<ResourceKind> kindsSeen = EnumSet.noneOf(ResourceKind.class);

    /** With sorted keys, a typed list names its kind only after its items, which have none. */
    private final List<Tree> awaitingKind = new ArrayList<>();

    private final ScrubbedUids scrubbedUids = new ScrubbedUids();
    private boolean awaitingOverflowed;
    private int documents;
    private int objects;
    private int damagedObjects;
    private String firstDamage = "";

    public SavedObjects(Decoders decoders, Consumer<Change> onChange) {
        this(decoders, onChange, (kind, object) -> {}, line -> {});
    }

    /** @param onObject is shown every object of any kind, with that kind */
    public SavedObjects(
            Decoders decoders,
            Consumer<Change> onChange,
            BiConsumer<String, Tree> onObject,
            Consumer<String> onLogLine) {
        this.onLogLine = onLogLine;
        this.decoders = decoders;
        this.onObject = onObject;
        this.onChange = onChange;
    }

    /** What kubectl prints for no objects does not say which kinds were asked for. */
    public boolean sawOnlyEmptyLists() {
        return objects == 0 && documents > 0;
    }

    /** A note on the damaged objects that were skipped, if any. */
    public Optional<String> skipped() {
        return damagedObjects == 0
                ? Optional.empty()
                : Optional.of("skipped " + Text.count(damagedObjects, "damaged object")
                        + " that no finding needs, such as " + firstDamage);
    }

    /** The kinds of which an object, or a typed list, was read. */
    public Set<ResourceKind> kindsSeen() {
        return Collections.unmodifiableSet(kindsSeen);
    }

    /** Throws {@link MalformedException} or {@link NotObjectsException} unless it is objects, of any kind, to its end. */
    public void read(InputStream bytes) throws IOException {
        awaitingKind.clear();
        awaitingOverflowed = false;
        int before = documents;
        Sections text = new Sections(Texts.open(bytes), onLogLine);
        boolean hasLogLines = LOG_LINE.matcher(text.ahead()).find();
        for (String first = text.nextSection(); first != null; first = text.nextSection()) {
            String head = first + "\n" + text.ahead();
            if (FOR_PEOPLE.matcher(head).lookingAt()) {
                throw forPeople();
            }
            boolean isJson = JSON.matcher(head).lookingAt();
            text.limitLines(!isJson);
            BiConsumer<Tree, Tree> onItem = (list, item) -> {
                text.objectEnded();
                if (!skips(item)) {
                    item(list, item);
                }
            };
            Consumer<Tree> onDocument = document -> {
                text.objectEnded();
                if (!skips(document)) {
                    document(document);
                }
            };
            if (isJson) {
                readJson(text, onItem, onDocument);
            } else {
                Yamls.read(text, text.linesBefore(), onItem, onDocument);
            }
        }
        if (documents == before) {
            throw hasLogLines ? forPeople() : new NotObjectsException("it is empty");
        }
    }

    private static NotObjectsException forPeople() {
        return new NotObjectsException(
                "it is text for people, not objects; podstall explain reads describe output, Events and logs");
    }

    private static void readJson(Sections text, BiConsumer<Tree, Tree> onItem, Consumer<Tree> onDocument)
            throws IOException {
        try (JsonParser parser = Json.FOR_FILES.createParser(text)) {
            JsonTrees trees = new JsonTrees(parser, text.linesBefore());
            while (parser.nextToken() != null) {
                if (parser.currentToken() == JsonToken.START_ARRAY) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        onDocument.accept(trees.readStreamingItems(onItem));
                    }
                    onDocument.accept(new Tree(Map.of("items", List.of())));
                } else {
                    onDocument.accept(trees.readStreamingItems(onItem));
                }
            }
        } catch (JsonProcessingException e) {
            throw Json.malformed(e, text.linesBefore());
        }
    }

    /** Throws if the object is damaged and may be of a kind that is needed. */
    private boolean skips(Tree object) {
        if (!(object.value() instanceof YamlTrees.Damaged damaged)) {
            return false;
        }
        Tree remains = damaged.remains();
        String kind = remains.text("kind");
        if (kind.isEmpty()
                || kind.endsWith("List")
                || ResourceKind.named(remains.text("apiVersion"), kind).isPresent()) {
            throw damaged.fault();
        }
        if (damagedObjects++ == 0) {
            firstDamage = Text.clip(kind + " " + remains.text("metadata", "name"), 200) + ", "
                    + damaged.fault().getMessage();
        }
        documents++;
        objects++;
        return true;
    }

    private void document(Tree document) {
        if (document.has("items") || document.text("kind").endsWith("List")) {
            endList(document);
        } else if (document.has("type") && document.get("object").isObject()) {
            String type = document.text("type");
            if (!type.equals("BOOKMARK") && !type.equals("ERROR")) {
                object(document.get("object"), kindOf(document.get("object")), type.equals("DELETED"));
            }
        } else {
            object(document, kindOf(document), false);
        }
        documents++;
    }

    private void item(Tree list, Tree item) {
        String kind = item.has("kind") || itemKind(list).isEmpty() ? kindOf(item) : itemKind(list);
        if (item.has("type") && item.get("object").isObject()) {
            document(item);
        } else if (!kind.isEmpty() || !item.has("metadata") || item.has("spec", "template")) {
            object(item, kind, false);
        } else if (awaitingKind.size() < MAX_AWAITING_KIND) {
            awaitingKind.add(item);
        } else {
            awaitingOverflowed = true;
        }
    }

    private void endList(Tree list) {
        Optional<ResourceKind> kind = ResourceKind.named(list.text("apiVersion"), itemKind(list));
        kind.ifPresent(kindsSeen::add);
        if (awaitingOverflowed && kind.isPresent()) {
            throw new MalformedException(
                    "over " + MAX_AWAITING_KIND + " items come before the kind of their list; move that line first");
        }
        awaitingKind.forEach(item -> object(item, itemKind(list), false));
        awaitingKind.clear();
        awaitingOverflowed = false;
    }

    private static String itemKind(Tree list) {
        return list.text("kind").replaceFirst("List$", "");
    }

    private void object(Tree object, String kind, boolean deleted) {
        if (kind.isEmpty() && !object.has("metadata", "name")) {
            throw new NotObjectsException(
                    "it is not Kubernetes objects; save them with kubectl get -o json or -o yaml, "
                            + "or give messages and logs to podstall explain");
        }
        if (kind.equals("Status") && object.text("status").equals("Failure")) {
            throw new MalformedException("it holds the API server's refusal: " + object.message("message"));
        }
        objects++;
        onObject.accept(kind, object);
        ResourceKind.named(object.text("apiVersion"), kind).ifPresent(known -> {
            kindsSeen.add(known);
            scrubbedUids.dropFrom(object, known.kind());
            onChange.accept(decoders.decode(known, object.asValue(), deleted).change());
        });
    }

    /** Empty if it has no kind, and its fields do not give it away. */
    private static String kindOf(Tree object) {
        if (object.has("kind")) {
            return object.text("kind");
        }
        if (object.has("spec", "containers")
                || object.has("status", "containerStatuses")
                || object.has("status", "initContainerStatuses")) {
            return ResourceKind.POD.kind();
        }
        if (object.has("involvedObject") || object.has("regarding")) {
            return ResourceKind.EVENT.kind();
        }
        if (object.has("spec", "attacher")) {
            return ResourceKind.ATTACHMENT.kind();
        }
        if (object.has("spec", "accessModes") && object.has("metadata", "namespace")) {
            return ResourceKind.CLAIM.kind();
        }
        return object.has("status", "nodeInfo") ? ResourceKind.NODE.kind() : "";
    }
}
