package io.podstall.output.publish;

import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Verdict;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the servers show. Called on the event loop; the answers are immutable. */
public interface Published {
    Readiness readiness();

    /** Adding the verdicts takes time, so that is left to whoever calls the supplier. */
    Supplier<FindingsView> findingsView();

    Signal.All signals();

    List<Finding> recentlyResolved();

    List<Attempt> attempts();

    /** On the repairs that are proposed now. Gathering them takes time too. */
    default Supplier<Map<Attempt.Case, Verdict>> verdicts() {
        return Map::of;
    }

    boolean leads();

    /**
     * The incidents of the last day, with those that are still open.
     *
     * @param stored it is kept in the cluster, and so outlives this process and holds the leader's repairs
     * @param problem why it cannot be read or written now, or null
     */
    record Past(
            List<PastIncident> incidents,
            boolean stored,
            @Nullable String problem) {}

    default Past past() {
        return new Past(List.of(), false, null);
    }
}
