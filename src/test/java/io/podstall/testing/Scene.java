package io.podstall.testing;

import io.podstall.app.config.Configuration;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.core.engine.Snapshot;
import io.podstall.features.Modules;
import io.podstall.features.imagecache.NodeLabel;
import io.podstall.features.regression.Regression;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** An engine with a clock that the test moves. Times are seconds after {@link #T0}. */
public final class Scene {
    public static final Instant T0 = Instant.parse("2026-01-05T10:00:00Z");

    public final Engine engine;
    public final List<Regression> regressions = new ArrayList<>();

    public Scene() {
        this("");
    }

    public Scene(String configuration) {
        Configuration read = Configuration.parse("test.yaml", configuration, Modules.ALL);
        engine = new Engine(read.engine(), new Observer() {
            @Override
            public void noticed(Fact happening) {
                if (happening instanceof Regression regression) {
                    regressions.add(regression);
                }
            }
        });
        engine.advanceTo(T0);
    }

    public static Instant at(long second) {
        return T0.plusSeconds(second);
    }

    public Scene put(Manifest... objects) {
        Stream.of(objects).forEach(object -> engine.apply(new Change.Put(object.decoded())));
        return this;
    }

    public Scene remove(Manifest object) {
        engine.apply(new Change.Remove(object.decoded()));
        return this;
    }

    /** Delivers a whole list of one kind. */
    public Scene list(ResourceKind kind, Manifest... objects) {
        engine.apply(new Change.ListBegins(kind));
        put(objects);
        engine.apply(new Change.ListEnds(kind));
        return this;
    }

    public Scene advanceTo(long second) {
        engine.advanceTo(at(second));
        return this;
    }

    public FindingsView assessAt(long second) {
        engine.advanceTo(at(second));
        return engine.snapshot().withVerdicts(Map.of());
    }

    public List<Finding> findingsAt(long second) {
        return assessAt(second).findings();
    }

    public List<String> causesAt(long second) {
        return findingsAt(second).stream().map(Finding::cause).toList();
    }

    /** Each incident as "Node node-1 ×2". */
    public List<String> blameAt(long second) {
        return assessAt(second).incidents().stream()
                .map(incident -> incident.blame().kind() + " "
                        + incident.blame().name() + " ×" + incident.findings().size())
                .toList();
    }

    /** Each repair as "retryCache Purged": with its reason, or failing that its outcome. Labels are left out. */
    public List<String> repairsAt(long second) {
        Snapshot snapshot = advanceTo(second).engine.snapshot();
        return snapshot.repairs().stream()
                .filter(repair -> !repair.about().repairType().equals(NodeLabel.TYPE))
                .map(repair -> brief(snapshot.guards().preview(repair, at(second))))
                .toList();
    }

    static String brief(Verdict verdict) {
        return verdict.repairType() + " " + (verdict.reason() == null ? verdict.outcome() : verdict.reason());
    }
}
