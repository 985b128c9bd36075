package io.podstall.app.rollout;

import io.podstall.model.findings.FindingsView;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * How far the objects that are waited for together have come.
 *
 * @param results never empty, and in the order in which the objects were named
 */
public record Release(List<WaitResult> results) {
    private static final List<WaitResult.Outcome> WORST_FIRST =
            List.of(WaitResult.Outcome.FAILED, WaitResult.Outcome.TIMED_OUT, WaitResult.Outcome.DONE);

    public WaitResult.Outcome outcome() {
        return decisive().outcome();
    }

    /** The first that has failed, or else the first that is not done. */
    WaitResult decisive() {
        return Collections.min(results, Comparator.comparingInt(result -> WORST_FIRST.indexOf(result.outcome())));
    }

    /** That of an object whose wait another's failure has cut short is neither. */
    WaitResult.Outcome outcomeOf(WaitResult result) {
        return result.outcome() == WaitResult.Outcome.TIMED_OUT && outcome() == WaitResult.Outcome.FAILED
                ? WaitResult.Outcome.UNDER_WAY
                : result.outcome();
    }

    /** Those of every object, the decisive one's first. */
    public FindingsView findings() {
        List<FindingsView> views = Stream.concat(Stream.of(decisive()), results.stream())
                .distinct()
                .map(WaitResult::findingsView)
                .toList();
        FindingsView first = views.get(0);
        return new FindingsView(
                first.at(),
                views.stream()
                        .flatMap(view -> view.incidents().stream())
                        .distinct()
                        .toList(),
                views.stream().mapToInt(FindingsView::pods).sum(),
                first.nodes(),
                first.disks(),
                views.stream()
                        .flatMap(view -> view.notExamined().stream())
                        .distinct()
                        .toList(),
                List.of(),
                List.of(),
                0);
    }
}
