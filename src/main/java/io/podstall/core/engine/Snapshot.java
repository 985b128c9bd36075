package io.podstall.core.engine;

import static java.util.Objects.requireNonNullElseGet;

import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Verdict;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The snapshot that every reader sees: all that the engine has concluded at one moment. It is immutable, and so may leave the
 * event loop.
 *
 * @param notes the {@link Notes} to store; empty until the stored ones have been taken in
 */
public record Snapshot(
        FindingsView findingsView,
        Signal.All signals,
        List<Repair> repairs,
        Guards guards,
        List<Finding> recentlyResolved,
        Optional<Map<String, String>> notes) {

    /** The findings, each with the verdict on its repair: the executor's if there is one, and otherwise a preview. */
    public FindingsView withVerdicts(Map<Repair.Case.Key, Verdict> ofExecutor) {
        Map<Finding.Key, Verdict> verdicts = new HashMap<>();
        for (Repair repair : repairs) {
            Repair.Case about = repair.about();
            if (about.finding() != null) {
                verdicts.put(
                        about.finding(), requireNonNullElseGet(ofExecutor.get(about.key()), () -> preview(repair)));
            }
        }
        return verdicts.isEmpty() ? findingsView : findingsView.withVerdicts(verdicts);
    }

    /** The verdict as far as it can be given without a request. */
    public Verdict preview(Repair repair) {
        return guards.preview(repair, findingsView.at());
    }
}
