package io.podstall.explain;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.detect.Cause;
import io.podstall.model.Explanation;
import io.podstall.model.Kind;
import io.podstall.model.Subject;
import io.podstall.model.Text;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apiguardian.api.API;

/** What has been found so far, with repeats folded. */
@API(status = INTERNAL)
public final class Clues {
    static final Subject NOBODY = new Subject("Pod", "", "", "");

    private static final int MAX_CLUES = 1000;
    private static final int MAX_NOTES = 10;
    private static final int MAX_LINE = 1000;

    private record Key(Kind kind, String cause, String subject) {}

    private record Entry(Explanation.Clue clue, int weight) {}

    private final Map<Key, Entry> entries = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean undecided;

    public void add(Kind kind, String cause, Subject subject, String advice, List<String> evidence) {
        add(kind, cause, subject, advice, evidence, false);
    }

    /** A cause that is {@code generic} names the step that failed, and gives way to one that names the root. */
    public void add(Kind kind, String cause, Subject subject, String advice, List<String> evidence, boolean generic) {
        Key key = new Key(kind, cause, subject.uid().isEmpty() ? subject.qualifiedName() : subject.uid());
        Entry held = entries.get(key);
        if (held == null && entries.size() >= MAX_CLUES) {
            note("only the first " + MAX_CLUES + " findings are shown.");
            return;
        }
        List<String> lines = held != null
                ? held.clue().evidence()
                : evidence.stream().map(line -> Text.clip(line, MAX_LINE)).toList();
        int weight = cause.equals(Cause.UNKNOWN.name()) ? 0 : generic ? 1 : 2;
        Subject known = held == null || held.clue().subject().name().isEmpty()
                ? subject
                : held.clue().subject();
        entries.put(
                key,
                new Entry(
                        new Explanation.Clue(
                                kind,
                                cause,
                                known,
                                held == null ? 1 : held.clue().count() + 1,
                                lines,
                                advice),
                        Math.max(weight, held == null ? 0 : held.weight())));
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    public boolean has(Kind kind, String uid) {
        return entries.keySet().stream()
                .anyMatch(key -> key.kind().equals(kind) && key.subject().equals(uid));
    }

    public void note(String text) {
        if (notes.size() < MAX_NOTES) {
            notes.add(Text.clip(text, MAX_LINE));
        }
    }

    /** Notes trouble whose cause the text does not give. */
    public void cannotDecide(String text) {
        undecided = true;
        note(text);
    }

    Explanation explanation() {
        List<Explanation.Clue> clues = entries.entrySet().stream()
                .filter(one -> entries.entrySet().stream().noneMatch(other -> outranks(other, one)))
                .map(one -> one.getValue().clue())
                .toList();
        return new Explanation(clues, List.copyOf(notes), undecided);
    }

    /** A nameless Unknown is most likely the echo of a cause that is known. */
    private static boolean outranks(Map.Entry<Key, Entry> other, Map.Entry<Key, Entry> one) {
        String subject = one.getKey().subject();
        boolean sameSubject = subject.isEmpty()
                ? one.getValue().weight() == 0
                : subject.equals(other.getKey().subject());
        return sameSubject
                && other.getKey().kind().equals(one.getKey().kind())
                && other.getValue().weight() > one.getValue().weight();
    }
}
