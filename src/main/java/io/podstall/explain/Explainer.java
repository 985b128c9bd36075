package io.podstall.explain;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.podstall.detect.Classifier;
import io.podstall.detect.Messages;
import io.podstall.model.Explanation;
import io.podstall.model.Subject;
import io.podstall.service.Modules;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a text line by line, joins what was wrapped, and hands each entry to whatever can judge it. */
public final class Explainer implements Consumer<String> {
    private static final int MAX_PODS = 20_000;

    private static final Pattern DECORATION = Pattern.compile("\\e\\[[\\d;]*m|^(?:> ?)+");
    private static final Pattern LOG = Pattern.compile(
            "\\s*(?:[A-Z][a-z]{2} +\\d+ \\d\\d:\\d\\d|\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:|time=\"|\\{\"ts\"|(?:\\S+ ){0,6}?[IWEF]\\d{4} \\d\\d:\\d\\d)");
    private static final Pattern FIELD =
            Pattern.compile("\\s*([A-Za-z][\\w./-]*(?: [A-Z][\\w-]*){0,3}):(?:\\s+(.*)|$)");
    private static final Pattern DESCRIBE_KEY = Pattern.compile(
            "Name|Namespace|Status|Reason|Message|Termination Grace Period|(Init )?Containers"
                    + "|Image( ID)?|Container ID|(Last )?State|Exit Code|Started|Finished|Ready|Restart Count|Events|Conditions|Volumes|IPs?");
    private static final Pattern FURNITURE =
            Pattern.compile("\\s*(?:```.*|[-\\s]*|(?:NAMESPACE|LAST SEEN|Type) +[A-Z].*|\\S*[$#%] kubectl .*)");
    private static final Pattern NEW_MESSAGE = Pattern.compile(
            "\\s*(?:Failed to|Error:|Unable to|Back-off|Multi-Attach|\\w+Volume\\.\\w+ failed|Orphaned pod|error killing pod)");
    private static final Pattern OBJECT = Pattern.compile("\\s*\"?apiVersion\"?: .*");

    private enum Form {
        ROW,
        LOG,
        FIELD,
        BARE
    }

    private final Clues clues = new Clues();
    private final Classifier classifier;
    private final List<PasteReader> readers;
    private final Map<Subject, DescribedPod> pods = new LinkedHashMap<>();

    /** The pod that describe output is about, until its Events have ended. */
    private @Nullable DescribedPod described;

    private String lastName = "";
    private boolean inFields;
    private Form form = Form.BARE;
    private @Nullable WrappedEntry entry;
    private boolean sawText;
    private int messages;

    public Explainer(Classifier classifier) {
        this.classifier = classifier;
        this.readers = Modules.ALL.collect(module -> List.of(module.pasteReader(classifier, clues)));
    }

    public boolean sawNothing() {
        return !sawText;
    }

    @Override
    public void accept(String raw) {
        String line = DECORATION.matcher(raw).replaceAll("");
        sawText |= !line.isBlank();
        if (OBJECT.matcher(line).matches()) {
            clues.note("this looks like JSON or YAML, of which podstall check -f FILE can make more.");
        }
        if (FURNITURE.matcher(line).matches()) {
            flush();
            return;
        }
        Form starts = formStartedBy(line);
        if (entry != null && starts == null && continues(entry, line)) {
            entry.add(line);
        } else {
            flush();
            form = requireNonNullElse(starts, Form.BARE);
            entry = new WrappedEntry(line);
        }
    }

    public Explanation finish() {
        flush();
        readers.forEach(reader -> reader.finish(messages));
        pods.values().forEach(pod -> offer(reader -> reader.read(pod)));
        if (clues.isEmpty() && pods.isEmpty()) {
            clues.note("if a pod is in trouble, collect kubectl describe pod POD, or run podstall why POD.");
        }
        return clues.explanation();
    }

    private @Nullable Form formStartedBy(String line) {
        if (LOG.matcher(line).lookingAt()) {
            return Form.LOG;
        }
        if (EventRow.startsIn(line)) {
            return Form.ROW;
        }
        Matcher field = FIELD.matcher(line);
        if (!field.matches()) {
            return null;
        }
        // Within describe output any key begins a field, unless a message was wrapped just before a word with a colon.
        boolean inMessage = entry != null && (form != Form.FIELD || entry.text().startsWith("Message:"));
        return DESCRIBE_KEY.matcher(field.group(1)).matches() || (inFields && !inMessage) ? Form.FIELD : null;
    }

    private boolean continues(WrappedEntry earlier, String line) {
        return switch (form) {
            case ROW, LOG -> true;
            case FIELD -> earlier.text().startsWith("Message:");
            case BARE -> !NEW_MESSAGE.matcher(line).lookingAt() && earlier.couldWrapInto(line);
        };
    }

    private void flush() {
        WrappedEntry done = entry;
        entry = null;
        if (done == null) {
            return;
        }
        switch (form) {
            case ROW ->
                done.readings().stream()
                        .flatMap(text -> EventRow.parse(text).stream())
                        .max(byTelling(EventRow::message))
                        .ifPresent(this::row);
            case FIELD ->
                field(done.readings().stream().max(byTelling(text -> text)).orElseThrow(), done);
            case LOG, BARE -> {
                // Between the fields of describe output are labels, commands and variables, which are no messages.
                if (form == Form.LOG
                        || !inFields
                        || NEW_MESSAGE.matcher(done.text()).lookingAt()) {
                    message(done.readings(), form == Form.LOG);
                }
            }
        }
    }

    /** Of the ways to join wrapped lines, that in which the catalogue finds most is the right one. Ties keep the first. */
    private <T> Comparator<T> byTelling(Function<T, String> message) {
        return Comparator.comparingInt(reading -> Messages.read(classifier, message.apply(reading))
                .map(Messages.Reading::match)
                .filter(Classifier.Match::isKnown)
                .map(match -> -match.position() - (match.generic() ? Short.MAX_VALUE : 0))
                .orElse(Integer.MIN_VALUE));
    }

    /** Takes the ways in which one message can be read, the likeliest first. */
    private void message(List<String> readings, boolean isLog) {
        messages++;
        for (String reading : readings) {
            PastedMessage message = PastedMessage.of(reading, isLog);
            if (offer(reader -> reader.read(message))) {
                return;
            }
        }
    }

    private boolean offer(Predicate<PasteReader> takes) {
        return readers.stream().anyMatch(takes);
    }

    private void field(String text, WrappedEntry whole) {
        Matcher field = FIELD.matcher(text);
        if (!field.matches()) {
            return;
        }
        String key = field.group(1);
        String value = requireNonNullElse(field.group(2), "").strip();
        inFields = !key.equals("Events");
        if (key.equals("Name")) {
            lastName = value;
        } else if (key.equals("Namespace")) {
            described = podOf(new Subject("Pod", value, lastName, ""));
        } else if (key.equals("Message") && (described == null || !described.awaitsMessage())) {
            message(whole.readings(), false);
        } else if (inFields) {
            described = requireNonNullElseGet(described, () -> podOf(new Subject("Pod", "", lastName, "")));
            described.set(key, value);
        }
    }

    private void row(EventRow row) {
        inFields = false;
        Subject named = row.subject();
        boolean isDescribed = described != null
                && (named.name().isEmpty()
                        || (named.name().equals(described.subject.name())
                                && (named.namespace().isEmpty() || named.equals(described.subject))));
        (described != null && isDescribed ? described : podOf(named)).add(row);
    }

    /** What is noted of a pod beyond the limit goes nowhere. */
    private DescribedPod podOf(Subject subject) {
        if (pods.size() >= MAX_PODS && !pods.containsKey(subject)) {
            clues.cannotDecide("only the first " + MAX_PODS + " pods in the text were examined.");
            return new DescribedPod(subject);
        }
        return pods.computeIfAbsent(subject, DescribedPod::new);
    }
}
