package io.podstall.app.service;

import static java.util.Objects.requireNonNull;

import io.podstall.core.engine.Observer;
import io.podstall.features.regression.Regression;
import io.podstall.features.regression.ReturnToPending;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** Logs and counts what the engine concludes. It logs no message, since a reader of the log may have no right to the pod. */
final class FindingLog implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(FindingLog.class);
    private static final Duration UNREADABLE_LOG_INTERVAL = Duration.ofMinutes(1);

    private final Map<Kind, Runnable> opened = new HashMap<>();
    private final Map<ResourceKind, Runnable> unreadable = new EnumMap<>(ResourceKind.class);
    private final Map<List<Phase>, Runnable> regressions = new HashMap<>();
    private final Runnable resultsLost;
    private final Runnable returnsToPending;
    private final InstantSource clock;
    private Instant unreadableLoggedAt = Times.UNKNOWN;

    /** Every counter is registered here, at zero, so that its first increase shows as one. */
    FindingLog(List<Kind> kinds, Meters meters, InstantSource clock) {
        this.clock = clock;
        for (Kind kind : kinds) {
            opened.put(kind, meters.counter("findings_opened", "Findings opened.", "kind", kind.toString()));
        }
        for (ResourceKind kind : ResourceKind.values()) {
            unreadable.put(
                    kind,
                    meters.counter(
                            "undecodable_objects", "Objects skipped as undecodable.", "resource", kind.plural()));
        }
        for (Phase from : List.of(Phase.SUCCEEDED, Phase.FAILED)) {
            for (Phase to : EnumSet.complementOf(EnumSet.of(from, Phase.UNREPORTED))) {
                regressions.put(
                        List.of(from, to),
                        meters.counter(
                                "phase_regressions",
                                "Changes out of a terminal phase.",
                                "from",
                                from.toString(),
                                "to",
                                to.toString()));
            }
        }
        resultsLost =
                meters.counter("container_results_lost", "Containers that lost a terminated state that was final.");
        returnsToPending = meters.counter("running_to_pending", "Changes from Running to Pending, which are legal.");
    }

    @Override
    public void opened(Finding finding) {
        requireNonNull(opened.get(finding.kind())).run();
        about(LOG.atWarn(), finding).log("finding opened");
    }

    @Override
    public void resolved(Finding finding) {
        about(LOG.atInfo(), finding).log("finding resolved");
    }

    @Override
    public void noticed(Fact happening) {
        if (happening instanceof Regression regression) {
            regressions
                    .getOrDefault(List.of(regression.from(), regression.to()), resultsLost)
                    .run();
        } else if (happening instanceof ReturnToPending) {
            returnsToPending.run();
        }
    }

    @Override
    public void unreadable(Change.Unreadable object) {
        requireNonNull(unreadable.get(object.kind())).run();
        Instant now = clock.instant();
        if (now.isAfter(unreadableLoggedAt.plus(UNREADABLE_LOG_INTERVAL))) {
            unreadableLoggedAt = now;
            LOG.warn("skipped an object: {}", object.problem());
        }
    }

    @Override
    public void misconfigured(String problem) {
        LOG.warn("{}", problem);
    }

    static LoggingEventBuilder about(LoggingEventBuilder line, Finding finding) {
        return line.addKeyValue("kind", finding.kind())
                .addKeyValue("cause", finding.cause())
                .addKeyValue("subject", finding.subject().qualifiedName())
                .addKeyValue("uid", finding.subject().uid())
                .addKeyValue("node", Objects.requireNonNullElse(finding.node(), ""));
    }
}
