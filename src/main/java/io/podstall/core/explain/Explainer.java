package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Messages;
import io.podstall.core.detect.PodEvents;
import io.podstall.model.findings.Explanation;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes a text line by line, joins what was wrapped, and hands each entry to whatever can judge it. */
public final class Explainer implements Consumer<String> {

    private static final Pattern DECORATION = Pattern.compile(
            "\\e\\[[\\d;]*m|^(?:> ?)++|\\*\\*(?=\\w)|(?<=\\w)\\*\\*|^\\s*+```++(?: ?\\w++\\s*+$)?|^`|`++\\s*+$");
    /** A paste that lost its line breaks has its first row right after the header. */
    private static final Pattern RUN_ON_HEADER = Pattern.compile("^.{0,300}RESTARTS ++AGE *+(?=[a-z])");

    private static final Pattern RUN_ON_ROW = Pattern.compile(" (?=(?:Warning|Normal) ++[A-Z]\\w++ ++[\\d<])");

    private static final Pattern LOG = Pattern.compile(
            "\\s*(?:[A-Z][a-z]{2} +\\d+ \\d\\d:\\d\\d|\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:|time=\"|\\{\"ts\"|(?:\\S+ ){0,6}?[IWEF]\\d{4} \\d\\d:\\d\\d)");
    private static final Pattern FIELD =
            Pattern.compile("\\s*+([A-Za-z][\\w./-]*+(?: (?:of )?[A-Z][\\w-]*+){0,3}):(?:\\s+(.*)|$)");
    private static final Pattern DESCRIBE_KEY = Pattern.compile(
            "Name|Namespace|Status|Reason|Message|Termination Grace Period|(Init )?Containers"
                    + "|Image( ID)?|Container ID|(Last )?State|Exit Code|Started|Finished|Ready|Restart Count|Events|Conditions|Volumes|IPs?|Node|Labels|Roles|Selector|Priority|Start Time|Controlled By|Replicas|Pod Template|Pods Status(es)?|StorageClass");
    private static final Pattern FURNITURE = Pattern.compile(
            "\\s*(?:[-\\s]*|(?:NAMESPACE|NAME|LAST SEEN|Type) +[A-Z].*|(?:.{0,60}[$#%>⇒❯➜] *)?(?:kubectl|oc|k) .*)");
    private static final Pattern NEW_MESSAGE = Pattern.compile(
            "\\s*(?:Failed to|Error:|Unable to|Back-off|Multi-Attach|\\w+Volume\\.\\w+ failed|Orphaned pod|error killing pod|Error creating|create Pod )");
    private static final Pattern OBJECT = Pattern.compile("\\s*\"?apiVersion\"?: .*");

    /** A status that says enough on its own, wherever it is quoted. */
    private static final Pattern STATUS =
            Pattern.compile("(?:Init:)?\\b(?:CrashLoopBackOff|ContainerCreating|PodInitializing|OOMKilled|Evicted)\\b");

    private static final int LONGEST_RUN = 40;
    private static final int MAX_REPEATS = 4096;
    private static final int LONGEST_REPEAT = 2000;

    /** A line of a log, apart from its time. */
    private record Repeat(List<PastedMessage> ways, String form) {
        /** What precedes the message counts too: it has the level, and the source file can say that a pod is meant. */
        static Repeat of(List<PastedMessage> ways, String line) {
            char[] form = line.toCharArray();
            for (int i = 0; i < form.length; i++) {
                form[i] = Character.isDigit(form[i]) ? '0' : form[i];
            }
            return new Repeat(ways, new String(form));
        }
    }

    private enum Form {
        ROW,
        LOG,
        FIELD,
        BARE
    }

    private final Clues clues = new Clues();

    /** A kubelet says the same every few seconds. What each line led to is done again, and not worked out again. */
    private final Cache<Repeat, List<Runnable>> repeats = Caffeine.newBuilder()
            .maximumSize(MAX_REPEATS)
            .executor(Runnable::run)
            .build();

    private final Classifier classifier;
    private final List<PasteReader> readers;

    private final PastedObjects objects = new PastedObjects(clues);

    /** For the object that describe output is about, until another begins. */
    private @Nullable DescribeReader described;

    private @Nullable Fragment fragment;
    private final StatusReader status =
            new StatusReader(objects::describe, message -> message(List.of(message), false));
    private String lastName = "";
    private boolean inFields;
    private Form form = Form.BARE;
    private @Nullable WrappedEntry entry;
    private boolean sawText;
    private int messages;

    /** @param readers makes the readers, in the order in which they see each text */
    public Explainer(Classifier classifier, Function<Clues, List<PasteReader>> readers) {
        this.classifier = classifier;
        this.readers = readers.apply(clues);
    }

    public boolean sawNothing() {
        return !sawText;
    }

    @Override
    public void accept(String raw) {
        String line = shortened(raw);
        if (line.startsWith(">") || line.indexOf('\033') >= 0 || line.indexOf('*') >= 0 || line.indexOf('`') >= 0) {
            line = DECORATION.matcher(line).replaceAll("");
        }
        line = line.startsWith("|")
                ? shortened(line.replace('|', ' '))
                : line.contains("RESTARTS") ? RUN_ON_HEADER.matcher(line).replaceFirst("") : line;
        if (line.contains("Events: ")) {
            RUN_ON_ROW.splitAsStream(line).forEach(this::line);
        } else {
            line(line);
        }
    }

    /** Takes an Event as the row that kubectl would print for it. */
    public void accept(Event event, Instant now) {
        boolean routine =
                PodEvents.isProgress(event) || Set.of("Scheduled", "Killing").contains(event.reason());
        row(new EventRow(
                event.about(),
                event.reason(),
                event.container(),
                event.message(),
                Duration.between(event.firstSeen(), now),
                Duration.between(event.lastSeen(), now),
                event.count(),
                !routine,
                true));
    }

    /** Several patterns take time with the square of a run of spaces, dashes or quotes, and no run means more for being longer. */
    private static String shortened(String line) {
        if (line.length() <= WrappedEntry.WIDEST) {
            return line;
        }
        StringBuilder kept = new StringBuilder(line.length());
        int run = 0;
        for (int i = 0; i < line.length(); i++) {
            run = i > 0 && areAlike(line.charAt(i - 1), line.charAt(i)) ? run + 1 : 0;
            if (run < LONGEST_RUN) {
                kept.append(line.charAt(i));
            }
        }
        return kept.toString();
    }

    private static boolean areAlike(char a, char b) {
        return a == b || (Character.isWhitespace(a) && Character.isWhitespace(b));
    }

    private void line(String line) {
        sawText |= !line.isBlank();
        if (OBJECT.matcher(line).matches()) {
            clues.note("this looks like JSON or YAML, of which podstall check -f FILE can make more.");
        }
        if (FURNITURE.matcher(line).matches() && !STATUS.matcher(line).find()) {
            if (fragment == null || !line.isBlank()) {
                flush();
            }
            inFields &= line.isBlank()
                    || line.strip().startsWith("-")
                    || line.strip().startsWith("Type");
            return;
        }
        Form starts = formStartedBy(line);
        if (fragment != null && starts != Form.ROW && starts != Form.LOG && Fragment.mayContinueIn(line)) {
            fragment.add(line);
            return;
        }
        Optional<PodRow> row = starts == null ? PodRow.parse(line) : Optional.empty();
        Optional<PastedObject> workload = starts == null && !inFields ? WorkloadRow.parse(line) : Optional.empty();
        if (row.isPresent()) {
            flush();
            objects.show(row.get());
        } else if (workload.isPresent()) {
            flush();
            objects.describe(workload.get());
        } else if (starts == null && Fragment.beginsIn(line) && (entry == null || form == Form.BARE)) {
            flush();
            fragment = new Fragment(line, status);
            fragment.add(line);
        } else if (entry != null && starts == null && continues(entry, line)) {
            entry.add(line);
        } else {
            flush();
            form = requireNonNullElse(starts, Form.BARE);
            entry = new WrappedEntry(line);
        }
    }

    public Explanation finish() {
        flush();
        readers.forEach(reader -> reader.finish(messages == 1 && objects.isEmpty()));
        objects.all().forEach(this::judge);
        return clues.explanation(!objects.isEmpty());
    }

    private void judge(PastedObject object) {
        if (offer(reader -> reader.readOther(object))) {
            return;
        }
        PastedPod pod = object.is(ResourceKind.POD) ? new PastedPod(object) : null;
        if (pod == null || !offer(reader -> reader.read(pod))) {
            Trouble.with(object, pod == null ? null : pod.pod()).ifPresent(clues::cannotDecide);
        }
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
        boolean inMessage = entry != null
                && form != Form.BARE
                && (form != Form.FIELD || entry.text().startsWith("Message:"));
        return DESCRIBE_KEY.matcher(field.group(1)).matches() || (inFields && !inMessage) ? Form.FIELD : null;
    }

    private boolean continues(WrappedEntry earlier, String line) {
        return switch (form) {
            case ROW, LOG -> true;
            case FIELD -> earlier.text().startsWith("Message:");
            case BARE -> !inFields && !NEW_MESSAGE.matcher(line).lookingAt() && earlier.couldWrapInto(line);
        };
    }

    private void flush() {
        if (fragment != null) {
            fragment.end();
            status.end();
            fragment = null;
        }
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
            case FIELD -> field(Collections.max(done.readings(), byTelling(text -> text)), done);
            case LOG, BARE -> {
                // Between the fields of describe output are labels, commands and variables, which are no messages.
                boolean isCondition = form == Form.BARE && described != null && described.condition(done.text());
                if (form == Form.LOG
                        || (!inFields && !isCondition)
                        || NEW_MESSAGE.matcher(done.text()).lookingAt()
                        || done.text().contains("Remaining ")) {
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

    private boolean offer(Predicate<PasteReader> takes) {
        return readers.stream().anyMatch(takes);
    }

    /** Takes the ways in which one message can be read, the likeliest first. */
    private void message(List<String> readings, boolean isLog) {
        messages++;
        List<PastedMessage> ways = readings.stream()
                .map(reading -> PastedMessage.of(reading, isLog))
                .toList();
        Repeat repeat = isLog && readings.get(0).length() <= LONGEST_REPEAT ? Repeat.of(ways, readings.get(0)) : null;
        List<Runnable> known = repeat == null ? null : repeats.getIfPresent(repeat);
        if (known != null) {
            known.forEach(Runnable::run);
            return;
        }
        List<Runnable> effects = new ArrayList<>();
        clues.recordInto(effects);
        boolean taken = ways.stream().anyMatch(message -> offer(reader -> reader.read(message)));
        clues.stopRecording();
        if (!taken) {
            Runnable rest = untaken(ways.get(0), readings.get(0));
            rest.run();
            effects.add(rest);
        }
        // A reader that takes a message and adds no clue may be counting it.
        if (repeat != null && !effects.isEmpty()) {
            repeats.put(repeat, effects);
        }
    }

    /** What becomes of a message that no reader took. */
    private Runnable untaken(PastedMessage message, String line) {
        Optional<String> reason = readers.stream()
                .flatMap(reader -> reader.eventReason(message).stream())
                .findFirst();
        if (reason.isPresent()) {
            Subject subject = message.subject();
            return () -> objects.named(subject).add(EventRow.of(reason.get(), message.text()));
        }
        Matcher quoted = STATUS.matcher(message.text());
        if (!message.isLog() && quoted.find()) {
            return () -> objects.named(message.subject()).row = PodRow.named(quoted.group(), message.text());
        }
        return Trouble.isIn(line, message.isLog()) ? () -> clues.unexplained(message.text()) : () -> {};
    }

    private void field(String text, WrappedEntry whole) {
        Matcher field = FIELD.matcher(text);
        if (!field.matches()) {
            return;
        }
        String key = field.group(1);
        String value = requireNonNullElse(field.group(2), "").strip();
        // Volumes have a Name too, but only an object's is followed by one of these.
        boolean begins = !lastName.isEmpty() && key.matches("Namespace|Labels|Roles|Selector|Priority|Node|Status");
        if (begins || (described == null && !key.matches("Name|Events"))) {
            String kind = key.equals("Labels") ? "Namespace" : key.equals("Roles") ? "Node" : "Pod";
            described = new DescribeReader(objects.describe(new PastedObject(
                    new Subject(begins ? kind : "Pod", key.equals("Namespace") ? value : "", lastName, ""))));
        }
        lastName = key.equals("Name") ? value : "";
        inFields = !key.equals("Events");
        if (described != null && !described.set(key, value)) {
            message(whole.readings(), false);
        }
    }

    private void row(EventRow row) {
        inFields = false;
        (described != null && row.subject().name().isEmpty() ? described.object : objects.named(row.subject()))
                .add(row);
    }
}
