package io.podstall.app.service;

import static java.util.Objects.requireNonNullElse;

import io.podstall.cluster.executor.ApiAccess;
import io.podstall.cluster.executor.Budgets;
import io.podstall.cluster.executor.RemediationExecutor;
import io.podstall.cluster.history.HistoryKeeper;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.Elector;
import io.podstall.cluster.kube.EventWriter;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.cluster.kube.Repeater;
import io.podstall.cluster.kube.ServerClock;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Event;
import io.podstall.output.publish.EventLoopThread;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.PublishSettings;
import io.podstall.output.publish.Published;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The part of the service that may write: repairs, leadership, Events and the history, each on a thread of its own. */
public final class LeaderTasks implements Tasks, HistoryKeeper.Replica {
    /** Without {@code electsLeader}, this replica takes itself for the leader. */
    public record Setup(Api api, String stateNamespace, boolean electsLeader) {}

    /** The standby waits for the Lease meanwhile. */
    private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(2);

    private final EngineVerticle engine;
    private final EventLoopThread loop;
    private final RepairSettings settings;
    private final ServerClock clock;
    private final @Nullable Elector elector;
    private final @Nullable EventPublisher events;
    private final AuditTrail trail;
    private final ResultCounter results;
    private final HistoryKeeper history;
    private final Repeater historyThread;
    private final RemediationExecutor executor;
    private final List<Repeater> writers = new ArrayList<>();
    private volatile boolean closing;

    LeaderTasks(Setup setup, PublishSettings publish, EngineVerticle engine, EventLoopThread loop, Meters meters) {
        Api api = setup.api();
        this.engine = engine;
        this.loop = loop;
        this.settings = engine.published().guards().settings();
        this.clock = api.connection().clock();
        this.history = publish.history()
                ? HistoryKeeper.stored(this, api, setup.stateNamespace(), settings.repairTypes(), clock)
                : HistoryKeeper.inMemory(this, List.of(), clock);
        if (history.isStored()) {
            engine.expectRestoredState();
        }
        this.trail = new AuditTrail(settings.repairTypes(), meters, clock);
        this.results = new ResultCounter(settings.repairTypes(), meters);
        this.executor = new RemediationExecutor(
                new ApiAccess(api, new LedgerMap(api, setup.stateNamespace()), setup.electsLeader()),
                engine::published,
                this::replica,
                clock,
                this::record);
        writers.add(new Repeater("repairs", this::repair, engine::countError));

        this.events = publish.events()
                ? new EventPublisher(
                        new EventWriter(api),
                        () -> engine.published().findingsView(),
                        () -> leads() && engine.readiness().isReady(),
                        clock,
                        meters)
                : null;
        if (events != null) {
            writers.add(new Repeater("events", events::publishSome, engine::countError));
        }

        this.historyThread = new Repeater("history", history::step, engine::countError);
        Elector campaign =
                setup.electsLeader() ? new Elector(api, setup.stateNamespace(), identity(), System::nanoTime) : null;
        if (campaign != null) {
            writers.add(
                    new Repeater("lease", () -> campaign.step(engine.readiness().isReady()), engine::countError));
        }
        this.elector = campaign;
    }

    @Override
    public void start(Meters meters) {
        meters.gauge("leader", "1 while this replica may write.", () -> leads() ? 1 : 0);
        meters.gauge(
                "clock_skew_seconds",
                "How far the API server's clock is ahead of this one.",
                () -> clock.lead().toSeconds());
        meters.gauge(
                "breaker_open",
                "1 while too many nodes are not Ready.",
                () -> engine.published().guards().breaker().isOpen() ? 1 : 0);
        Budgets budgets = executor.budgets();
        meters.gauge(
                "paused",
                "1 while the ledger's annotation pauses repairs.",
                () -> budgets.isHalted(RefusalReason.PAUSED) ? 1 : 0);
        meters.gauge(
                "ledger_unreadable",
                "1 while the ledger is damaged, or of a newer version.",
                () -> budgets.isHalted(RefusalReason.LEDGER_UNREADABLE) ? 1 : 0);
        if (history.isStored()) {
            meters.gauge(
                    "history_failing",
                    "1 while the history cannot be read or written.",
                    () -> history.problem() == null ? 0 : 1);
        }
        settings.repairTypes().forEach(action -> {
            RepairSettings.Rule rule = settings.rule(action);
            meters.gauge(
                    "action_mode",
                    "1, with each repair's mode as a label.",
                    () -> 1,
                    "action",
                    action.toString(),
                    "mode",
                    rule.mode().toString());
            if (rule.perHour() != RepairSettings.UNLIMITED) {
                meters.gauge(
                        "budget_remaining",
                        "Repairs left of the hourly budget.",
                        () -> budgets.remaining(action, rule, clock.instant()),
                        "action",
                        action.toString());
            }
        });

        writers.forEach(Repeater::start);
        historyThread.start();
    }

    @Override
    public boolean leads() {
        return !closing && (elector == null || elector.leads());
    }

    @Override
    public boolean anotherLeads() {
        return elector != null && !elector.leads() && !elector.isVacant();
    }

    /** A standby's own say only that it does not lead, so it gives the leader's where it knows them. */
    @Override
    public Map<Repair.Case.Key, Verdict> verdicts() {
        Map<Repair.Case.Key, Verdict> own = executor.verdicts();
        if (leads()) {
            return own;
        }
        Map<Repair.Case.Key, Verdict> shown = new HashMap<>();
        own.forEach((key, verdict) -> history.verdict(key)
                .or(() -> Optional.of(verdict).filter(mine -> mine.reason() != RefusalReason.NOT_LEADER))
                .ifPresent(best -> shown.put(key, best)));
        return shown;
    }

    @Override
    public Optional<FindingsView> findingsView() {
        return engine.hasRecalled() && engine.isSynced()
                ? Optional.of(engine.published().findingsView())
                : Optional.empty();
    }

    @Override
    public void recall(RestoredState earlier) {
        engine.recall(earlier);
    }

    @Override
    public List<Event> eventsOf(List<String> podUids) {
        return loop.await(() -> Future.succeededFuture(engine.eventsOf(podUids))).stream()
                .flatMap(held -> held.folded().all().stream())
                .toList();
    }

    @Override
    public Published.Past past() {
        return new Published.Past(history.incidents(), history.isStored(), history.problem());
    }

    @Override
    public List<Attempt> attempts() {
        return history.isStored()
                ? history.attempts()
                : trail.recent().stream()
                        .filter(attempt -> attempt.verdict().reason() != RefusalReason.NOT_LEADER)
                        .toList();
    }

    /** Returns how long to rest. */
    private Duration repair() {
        executor.budgets().notes().ifPresent(engine::recallNotes);
        if (engine.isSynced()) {
            results.see(engine.published().findingsView());
        }
        return engine.readiness().everReady() ? executor.pass() : Duration.ofMillis(200);
    }

    private Guards.Replica replica() {
        return new Guards.Replica(leads(), engine.isSynced(), clock.lead());
    }

    private void record(Repair.Case about, Verdict verdict) {
        Attempt attempt = trail.record(about, verdict);
        results.record(about, verdict);

        if (history.isStored() && verdict.reason() != RefusalReason.NOT_LEADER) {
            history.add(attempt);
        }
        // A standby keeps them too, since a repeated refusal is not reported again once it leads.
        if (events != null
                && verdict.reason() != RefusalReason.NOT_LEADER
                && !attempt.sort().notSynced()) {
            events.offer(attempt);
        }
    }

    private static String identity() {
        return requireNonNullElse(System.getenv("HOSTNAME"), "podstall") + "_" + UUID.randomUUID();
    }

    /** The Lease is given up only once nothing can write any more; otherwise it is left to expire. */
    @Override
    public void close() {
        // First, since it would take a replica that is closing for a standby, and leave the last changes unsaved.
        boolean historyStopped = historyThread.stop();
        closing = true;
        long running = writers.stream().filter(writer -> !writer.stop()).count();
        if (historyStopped) {
            CompletableFuture.runAsync(history::flush)
                    .completeOnTimeout(null, FLUSH_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        if (elector != null && running == 0) {
            elector.release();
        }
    }
}
