package io.podstall.service;

import static java.util.stream.Collectors.toMap;

import io.podstall.engine.Survey;
import io.podstall.history.HistoryKeeper;
import io.podstall.kube.Repeater;
import io.podstall.model.Assessment;
import io.podstall.model.Attempt;
import io.podstall.model.Times;
import io.podstall.model.Verdict;
import io.podstall.publish.Meters;
import io.podstall.publish.Published;
import io.podstall.remedy.Remedy;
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

    DemoTasks(EngineVerticle engine, List<Assessment> earlier, InstantSource clock) {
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
    public Map<Remedy.Case.Key, Verdict> verdicts() {
        Survey survey = engine.published();
        return survey.remedies().stream()
                .collect(toMap(
                        remedy -> remedy.about().key(), remedy -> preview(remedy, survey), (first, same) -> first));
    }

    /** Each is dated from the start of its fault. */
    @Override
    public List<Attempt> attempts() {
        Survey survey = engine.published();
        List<Attempt> attempts = new ArrayList<>();
        for (Remedy remedy : survey.remedies().stream()
                .sorted(Comparator.comparing(one -> one.about().since()))
                .toList()) {
            Remedy.Case about = remedy.about();
            Instant at = Times.orElse(about.since(), survey.assessment().at());
            attempts.add(new Attempt(attempts.size() + 1L, at, about.subject(), about.node(), preview(remedy, survey)));
        }
        return attempts;
    }

    private static Verdict preview(Remedy remedy, Survey survey) {
        return survey.guards().preview(remedy, survey.assessment().at());
    }

    @Override
    public Published.Past past() {
        return new Published.Past(history.incidents(), false, null);
    }

    @Override
    public Optional<Assessment> assessment() {
        return engine.isSynced() ? Optional.of(engine.published().assessment()) : Optional.empty();
    }

    @Override
    public void close() {
        historyThread.close();
    }
}
