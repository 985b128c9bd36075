package io.podstall.engine;

import static java.util.Objects.requireNonNullElseGet;

import io.podstall.model.Assessment;
import io.podstall.model.Finding;
import io.podstall.model.Signal;
import io.podstall.model.Verdict;
import io.podstall.remedy.Guards;
import io.podstall.remedy.Remedy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The snapshot that every reader sees: all that the engine has concluded at one moment. It is immutable, and so may leave the event loop. */
public record Survey(
        Assessment assessment,
        Signal.All signals,
        List<Remedy> remedies,
        Guards guards,
        List<Finding> recentlyResolved) {
    public Survey(Assessment assessment, Signal.All signals, List<Remedy> remedies, Guards guards) {
        this(assessment, signals, remedies, guards, List.of());
    }

    public Survey with(Assessment newAssessment, Signal.All newSignals) {
        return new Survey(newAssessment, newSignals, remedies, guards, recentlyResolved);
    }

    /** The assessment with a verdict on each finding that has a remedy: the executor's, or failing that a preview. */
    public Assessment withVerdicts(Map<Remedy.Case.Key, Verdict> ofExecutor) {
        Map<Finding.Key, Verdict> verdicts = new HashMap<>();
        for (Remedy remedy : remedies) {
            Remedy.Case about = remedy.about();
            if (about.finding() != null) {
                verdicts.put(
                        about.finding(),
                        requireNonNullElseGet(
                                ofExecutor.get(about.key()), () -> guards.preview(remedy, assessment.at())));
            }
        }
        return verdicts.isEmpty() ? assessment : assessment.withVerdicts(verdicts);
    }
}
