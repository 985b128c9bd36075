package io.podstall.app.agent;

import static java.util.Objects.requireNonNull;

import io.podstall.cluster.kube.KubeException;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.volumes.Orphans;
import io.podstall.model.findings.Ignore;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Asks the cluster whether one sweep may go ahead. Each question is asked at most once, and only when something could be
 * removed. A question that fails is a refusal.
 */
final class Clearance {

    private final NodeApi api;
    private final RepairSettings settings;

    /** By namespace; the empty name is for the node and the pause. */
    private final Map<String, Optional<Verdict>> refusals = new HashMap<>();

    private @Nullable Set<String> livePods;
    private boolean failed;

    private interface Question {
        Optional<Verdict> ask() throws IOException;
    }

    Clearance(NodeApi api, RepairSettings settings) {
        this.api = api;
        this.settings = settings;
    }

    /** Some request failed in a way that may pass, so the answers should not be kept. */
    boolean hasFailed() {
        return failed;
    }

    /** The namespace is empty if it is not known. */
    Optional<Verdict> objection(String namespace) {
        return once("", this::ofNode)
                .or(() -> namespace.isEmpty() ? Optional.empty() : once(namespace, () -> ofNamespace(namespace)));
    }

    /** A list can cost the server a read of every pod in the cluster, so it is made only right before a removal. */
    Optional<Verdict> objectionOfPods(String uid) {
        return once("/pods", () -> {
                    livePods = NodePods.directoriesOf(api.pods());
                    return Optional.empty();
                })
                .or(() -> requireNonNull(livePods).contains(uid)
                        ? Optional.of(Verdict.because(
                                NodeReport.REMOVE_ORPHAN,
                                RefusalReason.CHANGED,
                                "a fresh list shows that its pod exists"))
                        : Optional.empty());
    }

    private Optional<Verdict> ofNode() throws IOException {
        if (api.node().optedOut()) {
            return optedOut("the node");
        }
        return api.isPaused()
                ? Optional.of(Verdict.because(
                        NodeReport.REMOVE_ORPHAN, RefusalReason.PAUSED, "the ledger is annotated " + Names.PAUSED))
                : Optional.empty();
    }

    private Optional<Verdict> ofNamespace(String name) throws IOException {
        return api.namespace(name)
                .filter(namespace -> namespace.optedOut() || Ignore.mayCover(namespace.ignore(), Orphans.KIND))
                .flatMap(namespace -> optedOut("namespace " + name));
    }

    private Optional<Verdict> optedOut(String what) {
        return settings.objection(NodeReport.REMOVE_ORPHAN, "", what)
                .map(decline -> decline.verdict(NodeReport.REMOVE_ORPHAN));
    }

    private Optional<Verdict> once(String topic, Question question) {
        return refusals.computeIfAbsent(topic, absent -> {
            try {
                return question.ask();
            } catch (IOException e) {
                RefusalReason reason = e instanceof KubeException failure ? failure.reason() : RefusalReason.API_ERROR;
                failed |= reason != RefusalReason.FORBIDDEN;
                return Optional.of(Verdict.because(NodeReport.REMOVE_ORPHAN, reason, String.valueOf(e.getMessage())));
            }
        });
    }
}
