package io.podstall.core.detect;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;

/**
 * How a start fails.
 *
 * @param inDriver a storage or device driver is what fails, so pods that need none can still start on the node
 */
public record StartFacts(StartStage stage, boolean permanent, boolean inDriver, NodeIs nodeIs) implements Fact {
    /** Whether the finding is a failed start whose cause lies with the node itself, and so would meet any pod there. */
    public static boolean liesWithNode(Finding finding) {
        return finding.suspects().usual() == Blame.Kind.NODE
                && finding.fact(StartFacts.class)
                        .filter(start -> !start.inDriver())
                        .isPresent();
    }
}
