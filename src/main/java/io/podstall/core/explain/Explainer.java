package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.Messages;
import io.podstall.core.detect.PodEvents;
import io.podstall.model.findings.Explanation;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a text line by line, joins what was wrapped, and hands each entry to whatever can judge it. */
public final class Explainer implements Consumer<String> {

    private static final Pattern LOG = Pattern.compile(
            "\\s*(?:[A-Z][a-z]{2} +\\d+ \\d\\d:\\d\\d|\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:|time=\"|\\{\"ts\"|(?:\\S+ ){0,6}?[IWEF]\\d{4} \\d\\d:\\d\\d)");
    private static final Pattern FIELD =
            Pattern.compile("\\s*+([A-Za-z][\\w./-]*+(?: (?:of )?[A-Z][\\w-]*+){0,3}):(?:\\s+(.*)|$)");
    private static final Pattern DESCRIBE_KEY = Pattern.compile(
            "Name|Namespace|Status|Reason|Message|Termination Grace Period|(Init )?Containers"
                    + "|Image( ID)?|Container ID|(Last )?State|Exit Code|Started|Finished|Ready|Restart Count|Events|Conditions|Volumes|IPs?|Node|Labels|Roles|Selector|Priority|Start Time|Controlled By|Replicas|Pod Template|Pods Status(es)?|StorageClass|IsDefaultClass");
    private static final Pattern FURNITURE = Pattern.compile(
            "\\s*(?:[-\\s]*|(?:NAMESPACE|NAME|LAST SEEN|Type) +[A-Z].*|(?:.{0,60}[$#%>⇒❯➜] *)?(?:kubectl|oc|k) .*)");
    private static final Pattern NEW_MESSAGE = Pattern.compile(
            "\\s*(?:Failed to|Error:|Unable to|Back-off|Multi-Attach|\\w+Volume\\.\\w+ failed|Orphaned pod|error killing pod|Error creating|create Pod |evicting pod|error when evicting|(?:pod|node)/\\S+ (?:evicted|drained))");
    private static final Pattern NAMESPACE_OBSTACLE = Pattern.compile("Namespace\\w+Failure +True ");
    private static final Pattern OBJECT = Pattern.compile("\\s*\"?apiVersion\"?: .*");

    private static final Pattern ELLIPSIS = Pattern.compile("\\s*[\\[(<]?(?:\\.{3,}|…|snip)[\\])>]?\\s*");

    /** What kubectl prints in place of a log. A container that waits to start says why, so that is a message. */
    private static final Pattern NO_LOG = Pattern.compile(
            "\\s*(?:Error from server(?!.*is waiting to start)|error: (?:You must be|container )|Unable to connect to the server|The connection to the server|unable to retrieve container logs)");

    private static final int MAX_LOGS = 10;
    private static final int MAX_TABLES = 1000;

    private enum Form {
        ROW,
        LOG,
        FIELD,
        BARE
    }

    private final Clues clues = new Clues();

    private final Classifier classifier;
    private final List<PasteReader> readers;

    private final PastedObjects objects = new PastedObjects(clues);
    private final MessageReader messages;
    private final StatusReader status;

    /** For the object that describe output is about, until another begins. */
    private @Nullable DescribeReader described;

    private @Nullable Fragment fragment;
    private String lastName = "";
    private boolean inFields;
    private Form form = Form.BARE;
    private @Nullable WrappedEntry entry;
    private boolean sawText;
    private boolean hasBareTable;
    private Prompt prompt = Prompt.NONE;

    /** The prompt if it prints a log, and otherwise none. Every line asks, so it is worked out once. */
    private Prompt logCommand = Prompt.NONE;

    private boolean followsPrompt;
    private boolean inVariables;

    /** A table was shortened, or the namespace that commands mean has changed. */
    private boolean tablesMislead;

    private final Set<String> listedWhole = new HashSet<>();
    private final Map<Prompt, PastedLog> logs = new LinkedHashMap<>();

    /** @param readers makes the readers, in the order in which they see each text */
    public Explainer(Classifier classifier, Function<Clues, List<PasteReader>> readers) {
        this.classifier = classifier;
        this.readers = readers.apply(clues);
        this.messages = new MessageReader(this.readers, clues, objects);
        this.status = new StatusReader(objects::describe, message -> messages.read(List.of(message), false));
    }

    public boolean sawNothing() {
        return !sawText;
    }

    @Override
    public void accept(String raw) {
        PastedLines.in(raw).forEach(this::line);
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

    private void line(String line) {
        sawText |= !line.isBlank();
        if (OBJECT.matcher(line).matches()) {
            clues.note("this looks like JSON or YAML, of which podstall check -f FILE can make more.");
        }
        if (FURNITURE.matcher(line).matches()
                && !MessageReader.STATUS.matcher(line).find()) {
            skipFurniture(line.strip());
            return;
        }
        boolean isAnswer = followsPrompt;
        followsPrompt &= line.startsWith("Defaulted container");
        if (isAnswer && prompt.printsLog() && NO_LOG.matcher(line).lookingAt()) {
            clues.cannotDecide("kubectl could not read a log: " + line.strip());
            return;
        }
        tablesMislead |=
                ELLIPSIS.matcher(line).matches() && prompt.listsAllPodsOf().isPresent();
        Form starts = formStartedBy(line);
        if (fragment != null && starts != Form.ROW && starts != Form.LOG && Fragment.mayContinueIn(line)) {
            fragment.add(line);
            return;
        }
        Optional<PodRow> row = starts == null ? PodRow.parse(line) : Optional.empty();
        Optional<PastedObject> workload = starts == null && !inFields ? WorkloadRow.parse(line) : Optional.empty();
        if (row.isPresent()) {
            flush();
            hasBareTable |= prompt.equals(Prompt.NONE);
            objects.show(row.get().about(inPromptsNamespace(row.get().subject())));
        } else if (workload.isPresent()) {
            flush();
            objects.describe(workload.get());
        } else if (starts == null && Fragment.beginsIn(line) && (entry == null || form == Form.BARE)) {
            flush();
            fragment = new Fragment(line, status);
            fragment.add(line);
        } else if (entry != null && starts == null && continues(entry, line)) {
            entry.add(line);
            keepIfLogged(line);
        } else {
            flush();
            form = requireNonNullElse(starts, Form.BARE);
            entry = new WrappedEntry(line);
            keepIfLogged(line);
        }
    }

    private void keepIfLogged(String line) {
        if (logCommand.printsLog() && PastedLog.KUBELETS_JOURNAL.matcher(line).find()) {
            logCommand = Prompt.NONE;
        }
        if ((form == Form.LOG || (form == Form.BARE && !inFields))
                && (logs.size() < MAX_LOGS || logs.containsKey(logCommand))) {
            logs.computeIfAbsent(logCommand, PastedLog::new)
                    .add(line, form == Form.LOG, LOG.matcher(line).lookingAt());
        }
    }

    private Subject inPromptsNamespace(Subject subject) {
        return subject.namespace().isEmpty()
                        && !subject.name().isEmpty()
                        && !subject.kind().equalsIgnoreCase(ResourceKind.NODE.kind())
                ? new Subject(subject.kind(), prompt.namespace(), subject.name(), subject.uid())
                : subject;
    }

    /** Blank lines, rules, table headers and shell prompts say nothing, but they end an entry. */
    private void skipFurniture(String line) {
        if (fragment == null || !line.isEmpty()) {
            flush();
        }
        inFields &= line.isEmpty() || line.startsWith("-") || line.startsWith("Type") || line.startsWith("Namespace ");
        Prompt.in(line).ifPresent(next -> {
            prompt = next;
            logCommand = next.printsLog() ? next : Prompt.NONE;
            followsPrompt = true;
            tablesMislead |= next.switchesContext();
            next.listsAllPodsOf()
                    .filter(namespace -> listedWhole.size() < MAX_TABLES)
                    .ifPresent(listedWhole::add);
        });
    }

    public Explanation finish() {
        flush();
        PastedCluster cluster = new PastedCluster(objects, List.copyOf(logs.values()));
        messages.finish(cluster);
        Map<PastTrouble.Verdict, List<PastedObject>> byAge = objects.all().stream()
                .collect(Collectors.groupingBy(
                        new PastTrouble(objects, tablesMislead ? Set.of() : listedWhole, hasBareTable)::of));
        byAge.getOrDefault(PastTrouble.Verdict.PRESENT, List.of()).forEach(object -> judge(object, cluster));
        List<PastedObject> past = new ArrayList<>(byAge.getOrDefault(PastTrouble.Verdict.OVER, List.of()));
        List<PastedObject> doubtful = byAge.getOrDefault(PastTrouble.Verdict.LIKELY_OVER, List.of());
        if (clues.isEmpty()) {
            doubtful.forEach(object -> judge(object, cluster));
        } else {
            past.addAll(doubtful);
        }
        long warned =
                past.stream().filter(object -> object.hasRow(EventRow::warning)).count();
        if (warned > 0) {
            clues.note("left out the old warnings of " + Text.count(warned, "object")
                    + " that the text shows no present trouble with.");
        }
        return clues.explanation(!objects.isEmpty());
    }

    private void judge(PastedObject object, PastedCluster cluster) {
        // What a node last said of its pods is stale once it has stopped reporting.
        boolean isStale = cluster.node(object.node)
                        .filter(node -> node.ready() == Truth.UNKNOWN)
                        .isPresent()
                && !object.status.startsWith("Terminating");
        if (isStale || offer(reader -> reader.readOther(object))) {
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
            case ROW -> true;
            case LOG -> !Trouble.isFatal(line);
            case FIELD -> earlier.text().startsWith("Message:");
            case BARE ->
                !inFields
                        && logCommand.equals(Prompt.NONE)
                        && !NEW_MESSAGE.matcher(line).lookingAt()
                        && earlier.couldWrapInto(line);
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
                        .max(byBestMatch(EventRow::message))
                        .ifPresent(this::row);
            case FIELD -> field(Collections.max(done.readings(), byBestMatch(text -> text)), done);
            case LOG -> messages.read(done.readings(), true);
            case BARE -> bareText(done);
        }
    }

    /** Between the fields of describe output are conditions, labels, commands and variables, which are no messages. */
    private void bareText(WrappedEntry entry) {
        String text = entry.text();
        boolean isCondition = described != null && described.condition(text);
        boolean isSurelyMessage = NEW_MESSAGE.matcher(text).lookingAt()
                || NAMESPACE_OBSTACLE.matcher(text).lookingAt()
                || text.contains("Remaining ");
        if (isSurelyMessage || (!inFields && !isCondition)) {
            messages.read(entry.readings(), false);
        }
    }

    /** Wrapped lines can be joined in several ways. The best is the one that matches the most specific catalogue entry. */
    private <T> Comparator<T> byBestMatch(Function<T, String> message) {
        return Comparator.comparingInt(reading -> Messages.read(classifier, message.apply(reading))
                .map(Messages.Reading::match)
                .filter(Classifier.Match::isKnown)
                .map(match -> -match.position() - (match.generic() ? Short.MAX_VALUE : 0))
                .orElse(Integer.MIN_VALUE));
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
        // Volumes have a Name too, but only an object's is followed by one of these.
        boolean followsName = !lastName.isEmpty()
                && key.matches("Namespace|Labels|Roles|Selector|Priority|Node|Status|IsDefaultClass");
        if (followsName || (described == null && !key.matches("Name|Events"))) {
            String kind = followsName ? kindThatContinuesWith(key) : "Pod";
            String namespace = key.equals("Namespace") ? value : "";
            PastedObject object = objects.describe(new PastedObject(new Subject(kind, namespace, lastName, "")));
            described = new DescribeReader(object, new FieldCollector(object, objects::hasRoomFor));
        }
        lastName = key.equals("Name") ? value : "";
        inFields = !key.equals("Events");
        inVariables = key.equals("Environment") || (inVariables && !key.matches("Mounts|Volumes|Conditions|Events"));
        if (inVariables && !value.startsWith("<")) {
            clues.sawVariable(key, value);
        }
        if (described != null && !described.set(key, value)) {
            messages.read(whole.readings(), false);
        }
    }

    /** Describe output does not print the kind, but the key after Name shows it. */
    private static String kindThatContinuesWith(String key) {
        return switch (key) {
            case "Labels" -> "Namespace";
            case "Roles" -> "Node";
            case "IsDefaultClass" -> "StorageClass";
            default -> "Pod";
        };
    }

    private void row(EventRow row) {
        inFields = false;
        PastedObject about = described != null && row.subject().name().isEmpty()
                ? described.object
                : objects.named(inPromptsNamespace(row.subject()));
        objects.add(about, row);
    }
}
