package io.podstall.app.service;

import static java.util.stream.Collectors.toMap;

import io.podstall.cluster.history.HistoryKeeper;
import io.podstall.cluster.kube.Repeater;
import io.podstall.core.engine.Snapshot;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.Published;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** For a source that is no cluster. It keeps its history in memory, and gives each repair's verdict without making it. */
final class DemoTasks implements Tasks, HistoryKeeper.Replica {
    private final EngineVerticle engine;
    private final HistoryKeeper history;
    private final Repeater historyThread;

    DemoTasks(EngineVerticle engine, List<FindingsView> earlier, InstantSource clock) {
        this.engine = engine;
        this.history = HistoryKeeper.inMemory(this, earlier, clock);
        this.historyThread = new Repeater("history", history::step, engine::countError);
    }

    @Override
    public void start(Meters meters) {
        historyThread.start();
    }

    /** Recordings are no news for a real receiver. */
    @Override
    public boolean leads() {
        return false;
    }

    @Override
    public Map<Repair.Case.Key, Verdict> verdicts() {
        Snapshot snapshot = engine.published();
        return snapshot.repairs().stream()
                .collect(toMap(repair -> repair.about().key(), snapshot::preview, (first, same) -> first));
    }

    /** Each is dated from the start of its fault. */
    @Override
    public List<Attempt> attempts() {
        Snapshot snapshot = engine.published();
        List<Attempt> attempts = new ArrayList<>();
        for (Repair repair : snapshot.repairs().stream()
                .sorted(Comparator.comparing(one -> one.about().since()))
                .toList()) {
            Repair.Case about = repair.about();
            Instant at = Times.orElse(about.since(), snapshot.findingsView().at());
            attempts.add(
                    new Attempt(attempts.size() + 1L, at, about.subject(), about.node(), snapshot.preview(repair)));
        }
        return attempts;
    }

    @Override
    public Published.Past past() {
        return new Published.Past(history.incidents(), false, null);
    }

    @Override
    public Optional<FindingsView> findingsView() {
        return engine.isSynced() ? Optional.of(engine.published().findingsView()) : Optional.empty();
    }

    @Override
    public void close() {
        historyThread.close();
    }
}
