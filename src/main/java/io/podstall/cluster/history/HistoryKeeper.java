package io.podstall.cluster.history;

import static java.util.Objects.requireNonNullElse;

import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.MalformedException;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the incidents and repairs. Where it may store them, the leader writes and every other replica reads. */
public final class HistoryKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryKeeper.class);
    private static final Duration STEP = Duration.ofSeconds(5);

    /** A larger history is written less often, so that the worst day costs etcd no more than this. */
    private static final int BYTES_PER_SECOND = 8 << 10;

    private static final Duration RETRY = Duration.ofSeconds(30);

    /** How soon a leader notices a history that was deleted, or that a replica of an earlier release has written. */
    private static final Duration REREAD = Duration.ofMinutes(1);

    /** So that a clock which jumps far ahead for a moment does not empty the history. */
    private static final Duration MAX_EXPIRY_PER_STEP = Duration.ofSeconds(30);

    /** What it asks of its replica, from its own thread. */
    public interface Replica {
        boolean leads();

        /** True too during a takeover, but not once nobody has led for a while. */
        default boolean anotherLeads() {
            return false;
        }

        /** Empty unless it is current, and has taken in what it was last told to recall. */
        Optional<FindingsView> findingsView();

        Map<Repair.Case.Key, Verdict> verdicts();

        /** Asked only where the history is stored, like {@link #recall}. */
        default List<Event> eventsOf(List<String> podUids) {
            return List.of();
        }

        default void recall(RestoredState earlier) {}
    }

    private final Replica replica;
    private final @Nullable HistoryStore store;
    private final InstantSource clock;
    private final EventSelection events;
    private volatile History history = History.EMPTY;
    private volatile @Nullable String problem;

    /** What this replica has been through that the store has yet to take. */
    private final List<Attempt> unsaved = new ArrayList<>();

    /** The stored history, as it was last read or written. Null until that is known, or given up. */
    private @Nullable History theirs;

    private @Nullable RestoredState recalled;

    /** It leads, and has read all that others have written. */
    private boolean inStep;

    private @Nullable History lastSaved;
    private Instant expiredUpTo = Times.UNKNOWN;
    private Instant readAt = Times.UNKNOWN;
    private Instant wroteAt = Times.UNKNOWN;
    private Duration restAfterWrite = Duration.ZERO;

    /** Keeps it in memory alone, and begins with what the given views show, oldest first. */
    public static HistoryKeeper inMemory(Replica replica, List<FindingsView> earlier, InstantSource clock) {
        HistoryKeeper keeper = new HistoryKeeper(replica, null, clock);
        earlier.forEach(findingsView -> keeper.history = keeper.history.withIncidentsOf(findingsView));
        return keeper;
    }

    public static HistoryKeeper stored(
            Replica replica, Api api, String namespace, List<RepairType> repairTypes, InstantSource clock) {
        return new HistoryKeeper(replica, new HistorySecret(api, namespace, repairTypes), clock);
    }

    HistoryKeeper(Replica replica, @Nullable HistoryStore store, InstantSource clock) {
        this.replica = replica;
        this.store = store;
        this.clock = clock;
        this.events = new EventSelection(replica::eventsOf);
    }

    public boolean isStored() {
        return store != null;
    }

    /** Why it is not being read or written now, or null. */
    public @Nullable String problem() {
        return problem;
    }

    public List<PastIncident> incidents() {
        return history.incidents();
    }

    /** Those of whichever replica led at the time. */
    public List<Attempt> attempts() {
        return history.attempts();
    }

    public Optional<Verdict> verdict(Repair.Case.Key key) {
        return Optional.ofNullable(history.verdicts().get(History.keyOf(key)));
    }

    /** A standby keeps its own until the leader has stored the same, since it does not repeat them once it leads. May be called from any thread. */
    public synchronized void add(Attempt attempt) {
        List<Attempt> alike = unsaved.stream()
                .filter(old -> old.sort().equals(attempt.sort()))
                .toList();
        if (alike.size() == History.MAX_ATTEMPTS) {
            unsaved.remove(alike.get(0));
        }
        unsaved.add(attempt);
        history = history.withAttempts(List.of(attempt));
    }

    /** Blocks, and returns how long to rest. */
    public Duration step() {
        if (store == null) {
            follow();
            return STEP;
        }
        try {
            if (replica.leads()) {
                lead(store);
            } else {
                standBy(store);
            }
        } catch (KubeException e) {
            if (theirs == null && !e.leavesDoubt() && e.code() != 429) {
                theirs = History.EMPTY;
            }
            if (e.code() == 409 || e.code() == 404) {
                // Another has written or deleted it, which the next read takes up.
                inStep = false;
                restAfterWrite = Duration.ZERO;
            }
            failed(e.code() == 409 ? problem : e.getMessage());
        } catch (MalformedException e) {
            theirs = requireNonNullElse(theirs, History.EMPTY);
            inStep = false;
            failed(store + " is left as it is, since " + e.getMessage() + "; empty it to start anew");
        }
        return STEP;
    }

    private void standBy(HistoryStore from) throws KubeException {
        inStep = false;
        adopt(read(from).history());
        report(from.problem());
    }

    private void lead(HistoryStore to) throws KubeException {
        if (!inStep || Times.hasElapsed(REREAD, readAt, clock.instant())) {
            boolean wasInStep = inStep;
            // A read that fails halfway must not be followed by a write.
            inStep = false;
            HistoryStore.Stored stored = read(to);
            readAt = clock.instant();
            if (!wasInStep || stored.isNews()) {
                adopt(stored.history().withIncidentsOf(history));
            }
            inStep = true;
            lastSaved = null;
        }
        if (follow() && Times.hasElapsed(restAfterWrite, wroteAt, clock.instant())) {
            wroteAt = clock.instant();
            restAfterWrite = RETRY;
            save(to);
            report(to.problem());
        }
    }

    private HistoryStore.Stored read(HistoryStore from) throws KubeException {
        HistoryStore.Stored stored = from.read();
        theirs = stored.history();
        recallIfChanged(stored.isNews());
        return stored;
    }

    /** The replica is told when the stored history has changed, and when it becomes a standby or stops being one. */
    private void recallIfChanged(boolean isNews) {
        boolean standby = !replica.leads() && replica.anotherLeads();
        if (theirs != null && (isNews || recalled == null || recalled.standby() != standby)) {
            recalled =
                    new RestoredState(theirs.incidents(), theirs.alerts(), theirs.events(), theirs.seenAt(), standby);
            replica.recall(recalled);
        }
    }

    /** For a leader that is about to stop, once {@link #step} runs no more. */
    public void flush() {
        try {
            if (store != null && inStep) {
                follow();
                save(store);
            }
        } catch (KubeException e) {
            LOG.warn("the last changes to the history are lost: {}", e.getMessage());
        }
    }

    /** The attempts that this replica has not stored stay, unless the leader has stored the same or a lost write did arrive. */
    private synchronized void adopt(History stored) {
        unsaved.removeIf(attempt -> attempt.at().plus(History.RETENTION).isBefore(clock.instant()));
        unsaved.retainAll(Set.copyOf(stored.lacking(unsaved)));
        history = stored.withAttempts(unsaved);
    }

    /** Returns whether the replica was fit to say what is open. */
    private boolean follow() {
        FindingsView findingsView = replica.findingsView().orElse(null);
        if (findingsView == null) {
            return false;
        }
        expiredUpTo = Times.earliest(
                findingsView.at(), Times.orElse(expiredUpTo, findingsView.at()).plus(MAX_EXPIRY_PER_STEP));
        History followed = history.withIncidentsOf(findingsView);
        if (store != null) {
            followed = followed.withEvents(events.choose(findingsView, history)).withVerdicts(replica.verdicts());
        }
        synchronized (this) {
            history = followed.withAttemptsOf(history).expiredAt(expiredUpTo);
        }
        return true;
    }

    private void save(HistoryStore to) throws KubeException {
        History saving;
        List<Attempt> included;
        synchronized (this) {
            saving = history;
            included = List.copyOf(unsaved);
        }
        restAfterWrite = Duration.ofSeconds(saving.equals(lastSaved) ? 0 : to.write(saving) / BYTES_PER_SECOND);
        lastSaved = saving;
        theirs = saving;
        synchronized (this) {
            unsaved.removeAll(Set.copyOf(included));
        }
    }

    /** Meanwhile it goes on in memory. */
    private void failed(@Nullable String why) {
        report(why);
        recallIfChanged(false);
        follow();
    }

    private void report(@Nullable String why) {
        if (why != null && problem == null) {
            LOG.warn("the history is not being kept as it should: {}", why);
        }
        problem = why;
    }
}
