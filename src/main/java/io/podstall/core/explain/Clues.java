package io.podstall.core.explain;

import static java.util.stream.Collectors.joining;

import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Explanation;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harmless;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been found so far, with repeats folded. */
public final class Clues {
    static final Subject NOBODY = new Subject("Pod", "", "", "");

    private static final int MAX_CLUES = 1000;
    private static final int MAX_NOTES = 10;
    private static final int MAX_UNEXPLAINED = 3;
    private static final int MAX_LINE = 4000;

    /** How much a cause says. Each gives way to the next. */
    public enum Weight {
        SYMPTOM,
        STEP,
        ROOT
    }

    private record Key(Kind kind, String cause, String subject) {}

    private record Entry(Key key, Explanation.Clue clue, Weight weight) {}

    private final Map<Key, Entry> entries = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> unexplained = new LinkedHashSet<>();
    private boolean undecided;
    private @Nullable List<Runnable> recorded;

    public void add(Kind kind, Cause cause, Subject subject, List<Evidence> evidence) {
        add(kind, cause, subject, evidence, Weight.ROOT);
    }

    public void add(Kind kind, Cause cause, Subject subject, List<Evidence> evidence, Weight given) {
        if (recorded != null) {
            recorded.add(() -> add(kind, cause, subject, evidence, given));
        }
        Key key = new Key(kind, cause.label(), subject.uid().isEmpty() ? subject.qualifiedName() : subject.uid());
        Weight weight = cause.label().equals(Cause.UNKNOWN_LABEL) ? Weight.SYMPTOM : given;
        Entry held = entries.get(key);
        if (held != null) {
            Explanation.Clue old = held.clue();
            Subject known = old.subject().name().isEmpty() ? subject : old.subject();
            Explanation.Clue clue =
                    new Explanation.Clue(kind, cause.label(), known, old.count() + 1, old.evidence(), cause.advice());
            entries.put(key, new Entry(key, clue, weight.compareTo(held.weight()) > 0 ? weight : held.weight()));
        } else if (entries.size() < MAX_CLUES) {
            List<Evidence> lines = evidence.stream()
                    .map(line -> line.withText(shown(line.text())))
                    .toList();
            entries.put(
                    key,
                    new Entry(
                            key, new Explanation.Clue(kind, cause.label(), subject, 1, lines, cause.advice()), weight));
        } else {
            note("only the first " + MAX_CLUES + " findings are shown.");
        }
    }

    /** Takes what a detector made of a pod, whether or not it has lasted long enough: somebody has asked about it. */
    public void add(PastedPod pod, Finding finding, Evidence... more) {
        List<Evidence> evidence = Stream.of(pod.shown(), finding.evidence(), List.of(more))
                .flatMap(List::stream)
                .toList();
        boolean neverRestarted = pod.pod().containers().stream()
                .allMatch(container -> container.detail().restarts() == 0);
        if (finding.fact(Harmless.class)
                .filter(harmless -> harmless.until().isAfter(pod.shownAt()))
                .filter(harmless -> harmless.equals(Harmless.ALWAYS) || neverRestarted)
                .isPresent()) {
            note(pod.name() + " looks as it should: "
                    + evidence.stream().map(Evidence::text).collect(joining("; ")) + ".");
        } else {
            add(
                    finding.kind(),
                    new Cause.Named(finding.cause(), finding.advice()),
                    pod.pod().subject(),
                    evidence);
        }
    }

    /** For a state that every pod passes through, and that only its age makes a fault. */
    public void addIfOld(PastedPod pod, Finding finding, Duration threshold) {
        if (pod.isJustCreated()
                && finding.fact(Harmless.class).filter(Harmless.ALWAYS::equals).isEmpty()) {
            cannotDecide(pod.name() + " is too young to tell: "
                    + finding.evidence().get(0).text() + ". Collect: kubectl describe pod POD, in a minute");
        } else {
            add(pod, finding, pod.ageBeside(threshold));
        }
    }

    /** Until {@link #stopRecording}, the list gets an action for each clue that is added, which adds it again. */
    void recordInto(List<Runnable> repeats) {
        recorded = repeats;
    }

    void stopRecording() {
        recorded = null;
    }

    /** Keeps a message that nothing understood, to be shown if nothing else is. */
    void unexplained(String message) {
        if (unexplained.size() < MAX_UNEXPLAINED) {
            unexplained.add(message);
        }
    }

    public boolean has(Kind kind, String uid) {
        return entries.keySet().stream()
                .anyMatch(key -> key.kind().equals(kind) && key.subject().equals(uid));
    }

    public void note(String text) {
        if (notes.size() < MAX_NOTES) {
            notes.add(shown(text));
        }
    }

    /** Masked only here, once wrapped lines have been joined. */
    private static String shown(String text) {
        return Text.clip(Redaction.mask(text), MAX_LINE);
    }

    /** Notes trouble whose cause the text does not give. */
    public void cannotDecide(String text) {
        undecided = true;
        note(text);
    }

    /** What names a cause comes first. */
    Explanation explanation(boolean sawObjects) {
        if (entries.isEmpty()) {
            unexplained.forEach(message -> cannotDecide("no known cause fits this: " + message));
            if (!unexplained.isEmpty() || !sawObjects) {
                note("if a pod is in trouble, collect kubectl describe pod POD, or run podstall why POD.");
            }
        }
        List<Explanation.Clue> clues = entries.values().stream()
                .filter(one -> entries.values().stream().noneMatch(other -> outranks(other, one)))
                .sorted(Comparator.comparing(entry -> entry.weight() == Weight.SYMPTOM))
                .map(Entry::clue)
                .toList();
        return new Explanation(clues, List.copyOf(notes), undecided);
    }

    /** A nameless Unknown is most likely the echo of a cause that is known, and a nameless cause that of the only Unknown. */
    private boolean outranks(Entry other, Entry one) {
        Kind kind = one.key().kind();
        if (!other.key().kind().equals(kind) || other.weight().compareTo(one.weight()) <= 0) {
            return false;
        }
        String subject = one.key().subject();
        String otherSubject = other.key().subject();
        if (one.weight() != Weight.SYMPTOM) {
            return !subject.isEmpty() && subject.equals(otherSubject);
        }
        return subject.isEmpty()
                || subject.equals(otherSubject)
                // A Deployment's ReplicaSet says more than it does.
                || otherSubject.startsWith(subject + "-")
                || (otherSubject.isEmpty() && namesOneSubject(kind));
    }

    private boolean namesOneSubject(Kind kind) {
        Stream<Key> named = entries.keySet().stream()
                .filter(key -> key.kind().equals(kind) && !key.subject().isEmpty());
        return named.limit(2).count() == 1;
    }
}
