package io.podstall.history;

import io.podstall.codec.MalformedException;
import io.podstall.kube.Api;
import io.podstall.kube.KubeException;
import io.podstall.model.Assessment;
import io.podstall.model.Attempt;
import io.podstall.model.Event;
import io.podstall.model.Incident;
import io.podstall.model.PastIncident;
import io.podstall.model.Recollection;
import io.podstall.model.Repair;
import io.podstall.model.Verdict;
import io.podstall.remedy.Remedy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the incidents and repairs. Where it may store them, the leader writes and every other replica reads. */
public final class HistoryKeeper {
    private static final Logger LOG = LoggerFactory.getLogger(HistoryKeeper.class);
    private static final Duration STEP = Duration.ofSeconds(5);

    /** A larger history is written less often, so that the worst day costs etcd no more than this. */
    private static final int BYTES_PER_SECOND = 4 << 10;

    /** An Event that only repeats is no reason to write. */
    private static final Duration EVENTS_RENEWED = Duration.ofMinutes(10);

    private static final Duration RETRY = Duration.ofSeconds(30);

    private static final int MAX_PODS_WITH_EVENTS = 1000;

    /** What it asks of its replica, from its own thread. */
    public interface Replica {
        boolean leads();

        /** Empty unless it is current. */
        Optional<Assessment> assessment();

        Map<Remedy.Case.Key, Verdict> verdicts();

        List<Event> eventsOf(List<String> podUids);
    }

    private final Replica replica;
    private final @Nullable HistoryStore store;
    private final InstantSource clock;
    private final CompletableFuture<Recollection> recollection = new CompletableFuture<>();
    private volatile History history = History.EMPTY;
    private volatile @Nullable String problem;

    /** What this replica has been through that the store has yet to take. */
    private final List<Attempt> unsaved = new ArrayList<>();

    private boolean inStep;
    private @Nullable History lastSaved;
    private Instant writeAt = Instant.MIN;
    private Instant eventsAt = Instant.MIN;
    private Set<String> eventsOf = Set.of();

    /** Keeps it in memory alone. */
    public HistoryKeeper(Replica replica, InstantSource clock) {
        this(replica, null, clock);
        recollection.complete(Recollection.NONE);
    }

    public HistoryKeeper(Replica replica, Api api, String namespace, List<Repair> repairs, InstantSource clock) {
        this(replica, new HistoryStore(api, namespace, repairs), clock);
    }

    private HistoryKeeper(Replica replica, @Nullable HistoryStore store, InstantSource clock) {
        this.replica = replica;
        this.store = store;
        this.clock = clock;
    }

    /** Completes once what an earlier run left has been read, or cannot be. */
    public CompletableFuture<Recollection> recollection() {
        return recollection;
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

    public Optional<Verdict> verdict(Remedy.Case.Key key) {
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
        history = history.withAttempts(List.of(attempt), attempt.at());
    }

    /** Blocks, and returns how long to rest. */
    public Duration step() {
        if (store == null) {
            follow();
            return STEP;
        }
        try {
            boolean leads = replica.leads();
            if (!leads || !inStep) {
                adopt(store.read(), leads);
            }
            inStep = leads;
            if (!leads) {
                problem = null;
            } else if (follow() && !clock.instant().isBefore(writeAt)) {
                writeAt = clock.instant().plus(RETRY);
                save(store);
                problem = null;
            }
        } catch (KubeException e) {
            if (!e.leavesDoubt()) {
                recollection.complete(Recollection.NONE);
            }
            if (e.code() == 409 || e.code() == 404) {
                // Another has written or deleted it, which the next read takes up.
                inStep = false;
                writeAt = Instant.MIN;
            }
            failed(e.code() == 409 ? null : e.getMessage());
        } catch (MalformedException e) {
            recollection.complete(Recollection.NONE);
            failed(store + " is left as it is, since " + e.getMessage() + "; delete it to start anew");
        }
        return STEP;
    }

    /** For a leader that is about to stop, once {@link #step} runs no more. */
    public void flush() {
        try {
            if (store != null && inStep) {
                save(store);
            }
        } catch (KubeException e) {
            LOG.warn("the last changes to the history are lost: {}", e.getMessage());
        }
    }

    /** What only this replica knows stays: the attempts that it has not stored, and if it leads the incidents that the store lacks. */
    private synchronized void adopt(History stored, boolean leads) {
        Set<List<Object>> known = stored.incidents().stream()
                .flatMap(incident -> Stream.of(identity(incident), identity(incident.ended(incident.since()))))
                .collect(Collectors.toSet());
        Stream<PastIncident> own = history.incidents().stream()
                .filter(incident -> leads
                        && !known.contains(identity(incident))
                        && !known.contains(identity(incident.ended(incident.since()))));
        // The leader refuses what a standby refuses, and a write whose answer was lost may have arrived.
        Set<List<Object>> told =
                stored.attempts().stream().map(HistoryKeeper::identity).collect(Collectors.toSet());
        unsaved.removeIf(attempt -> told.contains(identity(attempt)));
        history = new History(
                        Stream.concat(stored.incidents().stream(), own).toList(),
                        stored.attempts(),
                        stored.verdicts(),
                        stored.events())
                .withAttempts(unsaved, clock.instant());
        lastSaved = null;
        recollection.complete(new Recollection(stored.open().toList(), stored.events()));
    }

    private static List<Object> identity(PastIncident incident) {
        return List.of(
                incident.id(),
                incident.endedAt() == null ? "open" : incident.since().getEpochSecond());
    }

    private static List<Object> identity(Attempt attempt) {
        return List.of(
                attempt.subject(),
                attempt.verdict(),
                attempt.verdict().outcome() == Verdict.Outcome.DONE
                        ? attempt.at().getEpochSecond()
                        : 0);
    }

    /** Returns whether the replica was fit to say what is open. */
    private boolean follow() {
        Assessment assessment = replica.assessment().orElse(null);
        if (assessment == null) {
            return false;
        }
        History followed = history.withIncidentsOf(assessment);
        if (store != null) {
            followed = followed.withEvents(eventsFor(assessment)).withVerdicts(replica.verdicts());
        }
        synchronized (this) {
            history = new History(followed.incidents(), history.attempts(), followed.verdicts(), followed.events())
                    .withAttempts(List.of(), assessment.at());
        }
        return true;
    }

    private List<Event> eventsFor(Assessment assessment) {
        List<String> pods = podsInTurn(assessment);
        if (eventsOf.equals(Set.copyOf(pods))
                && assessment.at().isBefore(eventsAt.plus(EVENTS_RENEWED))
                && !hasNewIncident(assessment)) {
            return history.events();
        }
        List<Event> events = replica.eventsOf(pods);
        eventsOf = Set.copyOf(pods);
        eventsAt = assessment.at();
        return events;
    }

    private boolean hasNewIncident(Assessment assessment) {
        Set<String> open = history.open().map(PastIncident::id).collect(Collectors.toSet());
        return assessment.incidents().stream()
                .limit(MAX_PODS_WITH_EVENTS)
                .anyMatch(incident -> !open.contains(incident.id()));
    }

    /** One of each incident, then a second, and so on, so that every incident keeps its cause. */
    private static List<String> podsInTurn(Assessment assessment) {
        Set<String> uids = new LinkedHashSet<>();
        List<Incident> incidents =
                assessment.incidents().stream().limit(MAX_PODS_WITH_EVENTS).toList();
        for (int turn = 0; !incidents.isEmpty() && uids.size() < MAX_PODS_WITH_EVENTS; turn++) {
            int index = turn;
            incidents.forEach(incident ->
                    uids.add(incident.findings().get(index).subject().uid()));
            incidents = incidents.stream()
                    .filter(incident -> incident.findings().size() > index + 1)
                    .toList();
        }
        return uids.stream().limit(MAX_PODS_WITH_EVENTS).toList();
    }

    private void save(HistoryStore to) throws KubeException {
        History saving;
        List<Attempt> included;
        synchronized (this) {
            saving = history;
            included = List.copyOf(unsaved);
        }
        writeAt = clock.instant().plusSeconds(saving.equals(lastSaved) ? 0 : to.write(saving) / BYTES_PER_SECOND);
        lastSaved = saving;
        synchronized (this) {
            unsaved.removeAll(Set.copyOf(included));
        }
    }

    /** Meanwhile it goes on in memory. */
    private void failed(@Nullable String why) {
        if (why != null && problem == null) {
            LOG.warn("the history is not being kept: {}", why);
        }
        problem = why == null ? problem : why;
        follow();
    }
}
