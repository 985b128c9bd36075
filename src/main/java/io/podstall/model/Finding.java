package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * One thing wrong with one subject.
 *
 * @param since when the fault began, which is before the finding opened
 * @param evidence lines that begin with "Seen:" or "Inferred:"
 * @param details values for programs, such as the container or the writer
 * @param remedy the verdict on its repair, if it has one
 */
public record Finding(
        FindingKind kind,
        String cause,
        Subject subject,
        @Nullable String node,
        Instant since,
        @Nullable Instant resolvedAt,
        List<String> evidence,
        String advice,
        Map<String, String> details,
        Suspects suspects,
        @Nullable Verdict remedy,
        List<Fact> facts) {

    public Finding(
            FindingKind kind,
            String cause,
            Subject subject,
            @Nullable String node,
            Instant since,
            @Nullable Instant resolvedAt,
            List<String> evidence,
            String advice,
            Map<String, String> details,
            Suspects suspects,
            @Nullable Verdict remedy) {
        this(kind, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, remedy, List.of());
    }
    /** At most one finding is open for each key. */
    public record Key(FindingKind kind, String uid, String scope) {
        public Key(FindingKind kind, String uid) {
            this(kind, uid, "");
        }
    }

    /** A finding that is open. */
    public static Finding of(
            FindingKind kind,
            String cause,
            Subject subject,
            @Nullable String node,
            Instant since,
            List<String> evidence,
            String advice,
            Map<String, String> details,
            Suspects suspects) {
        return new Finding(kind, cause, subject, node, since, null, evidence, advice, details, suspects, null);
    }

    /** A cache can have several faults at once, and nodes made from one disk image can share an orphan. */
    public Key key() {
        return switch (kind) {
            case CACHE_FAULT -> new Key(kind, subject.uid(), cause);
            case ORPHANED_VOLUME -> new Key(kind, subject.uid(), String.valueOf(node));
            default -> new Key(kind, subject.uid());
        };
    }

    public Finding withSince(Instant time) {
        return new Finding(
                kind, cause, subject, node, time, resolvedAt, evidence, advice, details, suspects, remedy, facts);
    }

    public Finding resolved(Instant time) {
        return new Finding(kind, cause, subject, node, since, time, evidence, advice, details, suspects, remedy, facts);
    }

    public Finding withRemedy(@Nullable Verdict verdict) {
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, verdict, facts);
    }

    public Finding withAdvice(String text) {
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, evidence, text, details, suspects, remedy, facts);
    }

    /** With more evidence and details. */
    public Finding adding(List<String> lines, Map<String, String> more) {
        Map<String, String> allDetails = new TreeMap<>(details);
        allDetails.putAll(more);
        List<String> allLines = Stream.concat(evidence.stream(), lines.stream()).toList();
        return new Finding(
                kind,
                cause,
                subject,
                node,
                since,
                resolvedAt,
                allLines,
                advice,
                Collections.unmodifiableMap(allDetails),
                suspects,
                remedy,
                facts);
    }

    @API(status = INTERNAL)
    public Finding with(Fact fact) {
        List<Fact> all = Stream.concat(facts.stream(), Stream.of(fact)).toList();
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, remedy, all);
    }

    @API(status = INTERNAL)
    public <T extends Fact> Optional<T> fact(Class<T> type) {
        return facts.stream().filter(type::isInstance).map(type::cast).findFirst();
    }
}
