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
import io.podstall.model.util.SecretValues;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private static final int MAX_SECRETS = 200;

    /** How specific a cause is. A weightier one replaces a lighter one of the same subject. */
    public enum Weight {
        SYMPTOM,
        STEP,
        ROOT
    }

    /** Where a fault stands among the others of a text. */
    public enum Rank {
        /** Others may follow from it. */
        UNDERLYING,
        PRESENT,
        /** It may pass, be over, or follow from another. */
        POSSIBLE
    }

    private record Key(Kind kind, String cause, String subject) {}

    private record Entry(Key key, Meaning.Fault fault, Subject subject, int count, Weight weight, Rank rank) {
        static Entry of(Meaning.Fault fault, Rank rank) {
            Subject subject = fault.subject();
            String cause = fault.cause().label();
            Key key = new Key(fault.kind(), cause, subject.uid().isEmpty() ? subject.qualifiedName() : subject.uid());
            return new Entry(key, fault, subject, 1, fault.cause().isKnown() ? fault.weight() : Weight.SYMPTOM, rank);
        }

        /** The first evidence is kept. A later line may add the name of a pod that was known by its UID. */
        Entry repeatedBy(Entry later) {
            Subject named = subject.name().isEmpty() ? later.subject : subject;
            return new Entry(key, fault, named, count + 1, Collections.max(List.of(weight, later.weight)), rank);
        }

        Explanation.Clue clue(SecretValues secrets) {
            List<Evidence> evidence = fault.evidence().stream()
                    .map(line -> line.withText(shown(secrets.maskIn(line.text()))))
                    .toList();
            return new Explanation.Clue(
                    key.kind(),
                    key.cause(),
                    subject,
                    count,
                    evidence,
                    shown(fault.cause().advice()),
                    fault.details());
        }
    }

    private final Map<Key, Entry> entries = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> unexplained = new LinkedHashSet<>();
    private final List<Map.Entry<String, String>> secrets = new ArrayList<>();
    private boolean undecided;
    private @Nullable String lastError;

    public void add(Kind kind, Cause cause, Subject subject, List<Evidence> evidence) {
        add(new Meaning.Fault(kind, cause, subject, evidence));
    }

    public void add(Meaning.Fault fault) {
        add(fault, Rank.PRESENT);
    }

    public void add(Meaning.Fault fault, Rank rank) {
        Entry entry = Entry.of(fault, rank);
        if (entries.size() < MAX_CLUES || entries.containsKey(entry.key())) {
            entries.merge(entry.key(), entry, Entry::repeatedBy);
        } else {
            note("only the first " + MAX_CLUES + " findings are shown.");
        }
    }

    /** Takes a detector's finding even below its threshold, since somebody has asked about this pod. */
    public void add(PastedPod pod, Finding finding, Evidence... more) {
        add(pod, finding, pod.pod().isReady() ? Rank.POSSIBLE : Rank.PRESENT, more);
    }

    private void add(PastedPod pod, Finding finding, Rank rank, Evidence... more) {
        List<Evidence> evidence = Stream.of(pod.shown(), finding.evidence(), List.of(more))
                .flatMap(List::stream)
                .toList();
        if (isHarmless(pod, finding)) {
            note(pod.name() + " looks as it should: "
                    + evidence.stream().map(Evidence::text).collect(joining("; ")) + ".");
        } else {
            add(
                    Meaning.Fault.of(finding, pod.pod().subject(), evidence),
                    finding.subcause().isPresent() ? Rank.PRESENT : rank);
        }
    }

    /** A state that is harmless only for a time is trouble in a pod that has restarted. */
    private static boolean isHarmless(PastedPod pod, Finding finding) {
        boolean neverRestarted = pod.pod().containers().stream()
                .allMatch(container -> container.detail().restarts() == 0);
        return finding.fact(Harmless.class)
                .filter(harmless -> harmless.until().isAfter(pod.shownAt()))
                .filter(harmless -> harmless.equals(Harmless.ALWAYS) || neverRestarted)
                .isPresent();
    }

    /** For a state that every pod passes through, and that only its age makes a fault. */
    public void addIfOld(PastedPod pod, Finding finding, Duration threshold) {
        if (pod.isJustCreated()
                && finding.subcause().isEmpty()
                && finding.fact(Harmless.class).filter(Harmless.ALWAYS::equals).isEmpty()) {
            cannotDecide(pod.name() + " is too young to tell: "
                    + finding.evidence().get(0).text() + ". Collect: kubectl describe pod POD, in a minute");
        } else {
            add(pod, finding, Rank.POSSIBLE, pod.ageBeside(threshold));
        }
    }

    /** Keeps a message that nothing understood, to be shown if nothing else is. */
    void unexplained(String message) {
        if (unexplained.size() < MAX_UNEXPLAINED) {
            unexplained.add(message);
        }
    }

    void logged(String error) {
        lastError = error;
    }

    /** The last error in the text that nothing understood, unless it is about another pod. */
    public Optional<Evidence> lastError(String pod) {
        return Optional.ofNullable(lastError)
                .filter(error -> !PastedMessage.of(error, true).namesAnotherPodThan(pod))
                .map(error -> Evidence.seen("the text also has this error: " + SecretValues.mask(error)));
    }

    /** For a fault that a later line shows to have ended. */
    public void withdraw(Kind kind, String name) {
        entries.values()
                .removeIf(entry -> entry.key().kind().equals(kind)
                        && entry.subject().name().equals(name));
    }

    public boolean isEmpty() {
        return entries.isEmpty();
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

    /** Takes a variable that describe output shows, so as not to repeat a secret one. */
    void sawVariable(String name, String value) {
        Map.Entry<String, String> variable = Map.entry(name, value);
        if (secrets.size() < MAX_SECRETS && SecretValues.holdsOne(name, value) && !secrets.contains(variable)) {
            secrets.add(variable);
        }
    }

    public SecretValues secrets() {
        return SecretValues.of(secrets.stream());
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

    /** Known causes come before symptoms. */
    Explanation explanation(boolean sawObjects) {
        if (entries.isEmpty()) {
            unexplained.forEach(message -> cannotDecide("no known cause fits this: " + message));
            if (!unexplained.isEmpty() || !sawObjects) {
                note("if a pod is in trouble, collect kubectl describe pod POD, or run podstall why POD.");
            }
        }
        SecretValues known = secrets();
        List<Explanation.Clue> clues = entries.values().stream()
                .filter(one -> entries.values().stream().noneMatch(other -> outranks(other, one)))
                .sorted(Comparator.comparing((Entry entry) -> entry.weight() == Weight.SYMPTOM)
                        .thenComparing(Entry::rank))
                .map(entry -> entry.clue(known))
                .toList();
        return new Explanation(clues, notes.stream().map(known::maskIn).toList(), undecided);
    }

    /**
     * Whether one entry only repeats what a weightier one explains. A symptom that names no pod most likely belongs to a
     * known cause. A cause that names no pod most likely belongs to the only pod with a symptom.
     */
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
