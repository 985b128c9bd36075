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
        Kind type,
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
        this(
                kind.type(),
                cause,
                subject,
                node,
                since,
                resolvedAt,
                evidence,
                advice,
                details,
                suspects,
                remedy,
                List.of());
    }
    /** At most one finding is open for each key. */
    public record Key(Kind type, String uid, String scope) {
        public Key(FindingKind kind, String uid, String scope) {
            this(kind.type(), uid, scope);
        }

        public Key(FindingKind kind, String uid) {
            this(kind, uid, "");
        }

        public FindingKind kind() {
            return type.constant();
        }
    }

    public FindingKind kind() {
        return type.constant();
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
        return of(kind.type(), cause, subject, node, since, evidence, advice, details, suspects);
    }

    @API(status = INTERNAL)
    public static Finding of(
            Kind type,
            String cause,
            Subject subject,
            @Nullable String node,
            Instant since,
            List<String> evidence,
            String advice,
            Map<String, String> details,
            Suspects suspects) {
        return new Finding(
                type, cause, subject, node, since, null, evidence, advice, details, suspects, null, List.of());
    }

    public Key key() {
        return new Key(
                type,
                subject.uid(),
                switch (type.onePer()) {
                    case SUBJECT -> "";
                    case CAUSE -> cause;
                    case NODE -> String.valueOf(node);
                });
    }

    public Finding withSince(Instant time) {
        return new Finding(
                type, cause, subject, node, time, resolvedAt, evidence, advice, details, suspects, remedy, facts);
    }

    public Finding resolved(Instant time) {
        return new Finding(type, cause, subject, node, since, time, evidence, advice, details, suspects, remedy, facts);
    }

    /** When its fault last showed. Null while it is open. */
    public @Nullable Instant endedAt() {
        return resolvedAt == null ? null : fact(Quiet.class).map(Quiet::since).orElse(resolvedAt);
    }

    public Finding withRemedy(@Nullable Verdict verdict) {
        return new Finding(
                type, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, verdict, facts);
    }

    public Finding withAdvice(String text) {
        return new Finding(
                type, cause, subject, node, since, resolvedAt, evidence, text, details, suspects, remedy, facts);
    }

    /** With more evidence and details. */
    public Finding adding(List<String> lines, Map<String, String> more) {
        Map<String, String> allDetails = new TreeMap<>(details);
        allDetails.putAll(more);
        List<String> allLines = Stream.concat(evidence.stream(), lines.stream()).toList();
        return new Finding(
                type,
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
    public Finding with(Fact... more) {
        List<Fact> all = Stream.concat(Stream.of(more), facts.stream()).toList();
        return new Finding(
                type, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, remedy, all);
    }

    /** The last of this sort that was added. */
    @API(status = INTERNAL)
    public <T extends Fact> Optional<T> fact(Class<T> sort) {
        // A loop, since a regrouping asks every finding several times.
        for (Fact fact : facts) {
            if (sort.isInstance(fact)) {
                return Optional.of(sort.cast(fact));
            }
        }
        return Optional.empty();
    }

    @API(status = INTERNAL)
    public List<Statement> statements() {
        return evidence.stream().map(Statement::of).toList();
    }
}
