package io.podstall.cluster.history;

import io.podstall.app.config.Configuration;
import io.podstall.cluster.kube.KubeException;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.core.repair.Repair;
import io.podstall.features.Modules;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.World;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A replica made of the real engine and the real keeper of the history, with a clock that the test moves. */
final class SimulatedReplica implements HistoryKeeper.Replica {
    private static final Engine.Settings SETTINGS =
            Configuration.defaults(Modules.ALL).engine();

    /** What the replicas share: the encoded history, and its version. */
    static final class Secret {
        String text = "";
        int version;

        /** The status with which every request fails, or 0. */
        int failure;
    }

    private final Engine engine = new Engine(SETTINGS, Observer.NONE);
    private final InstantSource clock;
    private FindingsView findingsView;
    private RestoredState toRecall;

    final HistoryKeeper keeper;
    boolean leads;

    /** Lists the objects, and is ready after its first {@link #step}. */
    SimulatedReplica(Stream<Resource> objects, Secret secret, InstantSource clock) {
        this.clock = clock;
        this.keeper = new HistoryKeeper(this, new Store(secret), clock);
        engine.setCurrent(false);
        engine.advanceTo(clock.instant());
        objects.forEach(object -> engine.apply(new Change.Put(object)));
        engine.apply(new Change.ListEnds(ResourceKind.NODE));
        keeper.step();
    }

    void step(List<Change> changes) {
        engine.advanceTo(clock.instant(), () -> false);
        changes.forEach(engine::apply);
        if (toRecall != null) {
            engine.recall(toRecall);
            toRecall = null;
        }
        engine.setCurrent(true);
        engine.advanceTo(clock.instant());
        findingsView = engine.snapshot().findingsView();
        keeper.step();
    }

    /** As a scrape would find it. */
    FindingsView published() {
        return findingsView;
    }

    @Override
    public boolean leads() {
        return leads;
    }

    @Override
    public boolean anotherLeads() {
        return !leads;
    }

    @Override
    public Optional<FindingsView> findingsView() {
        return toRecall == null ? Optional.ofNullable(findingsView) : Optional.empty();
    }

    @Override
    public Map<Repair.Case.Key, Verdict> verdicts() {
        return Map.of();
    }

    @Override
    public List<Event> eventsOf(List<String> podUids) {
        return engine.eventsOf(podUids).stream()
                .flatMap(held -> held.folded().all().stream())
                .toList();
    }

    @Override
    public void recall(RestoredState earlier) {
        toRecall = earlier;
    }

    private static final class Store implements HistoryStore {
        private final HistoryCodec codec = new HistoryCodec(List.of());
        private final Secret secret;
        private History seen = History.EMPTY;
        private int version;

        Store(Secret secret) {
            this.secret = secret;
        }

        @Override
        public Stored read() throws KubeException {
            failIfBroken();
            boolean isNews = version != secret.version;
            seen = isNews ? codec.decode(secret.text) : seen;
            version = secret.version;
            return new Stored(seen, isNews);
        }

        private void failIfBroken() throws KubeException {
            if (secret.failure != 0) {
                throw World.failure(secret.failure);
            }
        }

        @Override
        public int write(History history) throws KubeException {
            failIfBroken();
            if (version != secret.version) {
                throw World.failure(409);
            }
            if (history.equals(seen)) {
                return 0;
            }
            HistoryCodec.Encoded encoded = codec.encode(history);
            secret.text = encoded.base64();
            version = ++secret.version;
            seen = encoded.history();
            return encoded.size();
        }
    }
}
