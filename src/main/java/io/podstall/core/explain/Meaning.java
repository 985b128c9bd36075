package io.podstall.core.explain;

import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Subject;
import java.util.List;
import java.util.Map;

/** What one message says. It follows from the message alone, so a line that repeats is read only once. */
public sealed interface Meaning {
    /** Whether no other reader needs to be asked. */
    default boolean isConclusive() {
        return true;
    }

    record Fault(
            Kind kind,
            Cause cause,
            Subject subject,
            List<Evidence> evidence,
            Clues.Weight weight,
            Map<String, String> details)
            implements Meaning {
        public Fault(Kind kind, Cause cause, Subject subject, List<Evidence> evidence) {
            this(kind, cause, subject, evidence, Clues.Weight.ROOT);
        }

        public Fault(Kind kind, Cause cause, Subject subject, List<Evidence> evidence, Clues.Weight weight) {
            this(kind, cause, subject, evidence, weight, Map.of());
        }

        public static Fault of(Finding finding, Subject subject, List<Evidence> evidence) {
            Map<String, String> details =
                    finding.subcause().map(name -> Map.of(Subcause.KEY, name)).orElse(Map.of());
            return new Fault(
                    finding.kind(),
                    new Cause.Named(finding.cause(), finding.advice()),
                    subject,
                    evidence,
                    Clues.Weight.ROOT,
                    details);
        }

        public Fault narrowedTo(Subcause subcause) {
            return new Fault(
                    kind,
                    new Cause.Named(cause.label(), subcause.advice()),
                    subject,
                    evidence,
                    weight,
                    Map.of(Subcause.KEY, subcause.name()));
        }
    }

    /** Something failed, and another reader may know why. */
    record Symptom(Fault fault) implements Meaning {
        @Override
        public boolean isConclusive() {
            return false;
        }
    }

    /** Words that any program could say. They count only if they are the whole text. */
    record Commonplace(Fault fault) implements Meaning {
        @Override
        public boolean isConclusive() {
            return false;
        }
    }

    /** Housekeeping, which is no trouble unless it keeps coming. */
    record Routine(PastedMessage message) implements Meaning {}

    /** What an Event of the subject would say. It is judged together with the subject's other Events. */
    record AsEvent(Subject subject, EventRow row) implements Meaning {}

    /** It quotes the STATUS column of the subject. */
    record AsStatus(Subject subject, String status, String text) implements Meaning {}

    /** An error in a log that no reader knows. It may be why a container that the text shows has crashed. */
    record LoggedError(String text) implements Meaning {}

    /** It sounds like trouble, and no reader knows it. */
    record Unexplained(String text) implements Meaning {}
}
