package io.podstall.model.findings;

import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing wrong with one subject.
 *
 * @param since when the fault began, which is before the finding opened
 * @param details values for programs, such as the container or the writer
 * @param verdict the verdict on its repair, if it has one
 */
public record Finding(
        Kind kind,
        String cause,
        Subject subject,
        @Nullable String node,
        Instant since,
        @Nullable Instant resolvedAt,
        List<Evidence> evidence,
        String advice,
        Map<String, String> details,
        Suspects suspects,
        @Nullable Verdict verdict,
        List<Fact> facts) {

    /** At most one finding is open for each key. */
    public record Key(Kind kind, String uid, String scope) {

        public Key(Kind kind, String uid) {
            this(kind, uid, "");
        }
    }

    /** A finding that is open. */
    public static Finding of(
            Kind kind,
            Cause cause,
            Subject subject,
            @Nullable String node,
            Instant since,
            List<Evidence> evidence,
            Map<String, String> details,
            Suspects suspects) {
        return new Finding(
                kind,
                cause.label(),
                subject,
                node,
                since,
                null,
                evidence,
                cause.advice(),
                details,
                suspects,
                null,
                List.of());
    }

    public Key key() {
        return new Key(
                kind,
                subject.uid(),
                switch (kind.onePer()) {
                    case SUBJECT -> "";
                    case CAUSE -> cause;
                    case NODE -> String.valueOf(node);
                });
    }

    /** The namespace that the subject is in, or is. Empty if there is none. */
    public String namespace() {
        return subject.kind().equals(ResourceKind.NAMESPACE.kind()) ? subject.name() : subject.namespace();
    }

    /** The pods behind it if it is about several, and otherwise its subject. */
    public List<Subject> members() {
        return fact(AboutPods.class).map(AboutPods::pods).orElse(List.of(subject));
    }

    /** How many pods or other subjects these are about. Several findings can share a pod, which counts once. */
    public static int countMembers(List<Finding> findings) {
        if (findings.stream().noneMatch(finding -> finding.fact(AboutPods.class).isPresent())) {
            return findings.size();
        }
        return (int) findings.stream()
                .flatMap(finding -> finding.members().stream())
                .distinct()
                .count();
    }

    public Finding withSince(Instant time) {
        return new Finding(
                kind, cause, subject, node, time, resolvedAt, evidence, advice, details, suspects, verdict, facts);
    }

    public Finding resolved(Instant time) {
        return new Finding(
                kind, cause, subject, node, since, time, evidence, advice, details, suspects, verdict, facts);
    }

    /** When its fault last showed. Null while it is open. */
    public @Nullable Instant endedAt() {
        return resolvedAt == null ? null : fact(Quiet.class).map(Quiet::since).orElse(resolvedAt);
    }

    public Finding withVerdict(@Nullable Verdict verdict) {
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, verdict, facts);
    }

    public Finding withAdvice(String text) {
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, evidence, text, details, suspects, verdict, facts);
    }

    public Finding withoutProgramOutput() {
        List<Evidence> rest = evidence.stream()
                .filter(line -> !facts.contains(new ProgramOutput(line)))
                .toList();
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, rest, advice, details, suspects, verdict, facts);
    }

    public Finding narrowedTo(Subcause subcause) {
        return adding(List.of(), Map.of(Subcause.KEY, subcause.name())).withAdvice(subcause.advice());
    }

    /** With its subcause, for people. */
    public String fullCause() {
        return Subcause.label(cause, details);
    }

    public Optional<String> subcause() {
        return Optional.ofNullable(details.get(Subcause.KEY));
    }

    /** With more evidence and details. */
    public Finding adding(List<Evidence> lines, Map<String, String> more) {
        Map<String, String> allDetails = new TreeMap<>(details);
        allDetails.putAll(more);
        List<Evidence> allLines =
                Stream.concat(evidence.stream(), lines.stream()).toList();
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
                verdict,
                facts);
    }

    public Finding with(Fact... more) {
        List<Fact> all = Stream.concat(Stream.of(more), facts.stream()).toList();
        return new Finding(
                kind, cause, subject, node, since, resolvedAt, evidence, advice, details, suspects, verdict, all);
    }

    /** The last of this sort that was added. */
    public <T extends Fact> Optional<T> fact(Class<T> sort) {
        // A loop, since a regrouping asks every finding several times.
        for (Fact fact : facts) {
            if (sort.isInstance(fact)) {
                return Optional.of(sort.cast(fact));
            }
        }
        return Optional.empty();
    }
}
