package io.podstall.cluster.history;

import static io.podstall.testing.Scene.at;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.cluster.history.FaultyFleet.Fault;
import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Days of faults and recoveries pass two replicas that are upgraded, killed and lost together. What they export goes through
 * the arithmetic of the alert rules, which AlertContentIT and PagingIT run on Prometheus itself.
 */
@Tag("slow")
class AlertSimulationTest {
    private static final int TICK = 10;
    private static final long DAYS = 2 * 86_400;
    private static final long FOR = 30;
    private static final long LEASE = 20;

    /** The longest in docs/alerts.md: ten minutes for crashing pods to be trusted, an aftermath, and an overlap. */
    private static final long LONGEST_HOLD = (10 + 17 + 2) * 60;

    /** What a takeover adds. */
    private static final long RECALL = 5 * 60;

    /** An alert as Prometheus has it, with the fault of each pod that it has counted. */
    private static final class Active {
        final Map<String, Fault> counted = new HashMap<>();
        long since;
        boolean fires;
        boolean isCurrent;
    }

    private final SimulatedReplica.Secret secret = new SimulatedReplica.Secret();
    private final List<SimulatedReplica> replicas = new ArrayList<>();
    private final Map<Alert.Labels, Active> alerts = new HashMap<>();
    private final Map<String, Integer> seen = new TreeMap<>();
    private final List<String> violations = new ArrayList<>();
    private Random random;
    private FaultyFleet fleet;
    private long now;
    private long leaderlessUntil;
    private long downUntil;
    private long lastTakeover;
    private long blackoutEnded;

    static LongStream seeds() {
        return LongStream.rangeClosed(Long.getLong("simulation.from", 1), Long.getLong("simulation.to", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachFailureHasOneAlertFromItsStartToItsEnd(long seed) {
        random = new Random(seed);
        fleet = new FaultyFleet(random);
        for (now = 0; now < DAYS + 50_000; now += TICK) {
            List<Change> changes = fleet.advanceTo(now, now < DAYS);
            replicas.forEach(replica -> replica.step(changes));
            if (replicas.isEmpty()) {
                fleet.nobodyWatches();
                blackoutEnded = now + TICK;
            }
            disturbReplicas();
            evaluateRules();
            checkOneAlertForEachPod();
        }

        System.out.printf("seed %d: %s%n", seed, seen);
        assertThat(violations.stream().limit(5)).isEmpty();
        assertThat(alerts).isEmpty();
        assertThat(seen).containsKeys("fired", "held", "outage", "takeover", "blackout");
    }

    private void disturbReplicas() {
        if (!replicas.isEmpty() && random.nextInt(150) == 0) {
            stop(replicas.get(random.nextInt(replicas.size())), random.nextBoolean());
            downUntil = now + random.nextInt(60);
        } else if (random.nextInt(2000) == 0) {
            List.copyOf(replicas).forEach(replica -> stop(replica, false));
            downUntil = now + random.nextInt(600);
            note("blackout");
        }
        if (replicas.size() < 2 && now >= downUntil) {
            SimulatedReplica started = new SimulatedReplica(fleet.objects(), secret, () -> at(now));
            started.step(List.of());
            replicas.add(started);
        }
        if (!replicas.isEmpty() && now >= leaderlessUntil && replicas.stream().noneMatch(SimulatedReplica::leads)) {
            replicas.get(random.nextInt(replicas.size())).leads = true;
            lastTakeover = now;
            note("takeover");
        }
    }

    private void stop(SimulatedReplica replica, boolean gracefully) {
        replicas.remove(replica);
        if (replica.leads && gracefully) {
            replica.keeper.flush();
        } else if (replica.leads) {
            leaderlessUntil = now + LEASE;
        }
    }

    private void evaluateRules() {
        Set<Alert.Labels> current = new HashSet<>();
        Set<Alert.Labels> held = new HashSet<>();
        for (SimulatedReplica replica : replicas) {
            for (Alert alert : replica.published().alerts()) {
                (alert.isCurrent() ? current : held).add(alert.labels());
                if (alert.isCurrent()) {
                    Active active = alerts.computeIfAbsent(alert.labels(), labels -> pending());
                    podsOf(alert, replica).forEach(uid -> count(uid, alert, active));
                } else if (alerts.containsKey(alert.labels())
                        && alert.blame().kind().isOfATeam()) {
                    // Its workload goes on failing in the same way, though now through an outage.
                    findingsOf(alert.successor(), replica)
                            .filter(finding -> isBlamedOn(finding, alert))
                            .forEach(finding -> count(finding.subject().uid(), alert, alerts.get(alert.labels())));
                }
            }
        }
        alerts.entrySet().removeIf(entry -> {
            Active active = entry.getValue();
            boolean isHeld = active.fires && (replicas.isEmpty() || held.contains(entry.getKey()));
            if (current.contains(entry.getKey()) || isHeld) {
                goOn(entry.getKey(), active, current.contains(entry.getKey()));
                return false;
            }
            if (active.fires) {
                checkMayResolve(entry.getKey(), active);
            }
            return true;
        });
    }

    private static boolean isBlamedOn(Finding finding, Alert ofATeam) {
        Workload workload = finding.suspects().workload();
        return workload.namespace().equals(ofATeam.audience().namespace())
                && Arrays.asList(
                                workload.namespace() + "/" + workload.name(),
                                finding.suspects().image())
                        .contains(ofATeam.blame().name());
    }

    /** A pod stays in its incident for a while after it has met another fault. */
    private void count(String uid, Alert alert, Active active) {
        Fault fault = fleet.faultOf(uid);
        if (fault != null && fault.sort.cause.equals(alert.cause())) {
            active.counted.put(uid, fault);
        }
    }

    private Active pending() {
        Active active = new Active();
        active.since = now;
        return active;
    }

    private void goOn(Alert.Labels labels, Active active, boolean isCurrent) {
        if (!active.fires && now - active.since >= FOR) {
            active.fires = true;
            note(labels.blame().kind().isWide() ? "outage" : "fired");
        }
        if (active.isCurrent && !isCurrent) {
            note("held");
        }
        active.isCurrent = isCurrent;

        long faultsEnded =
                faultsOf(labels, active).mapToLong(fault -> fault.until).max().orElse(active.since);
        if (now
                        == Math.max(Math.max(faultsEnded, blackoutEnded) + LONGEST_HOLD, lastTakeover + RECALL + TICK)
                                        / TICK
                                        * TICK
                                + TICK
                && !replicas.isEmpty()) {
            violations.add(
                    now + ": still fires after " + faultsOf(labels, active).toList() + ": " + labels);
        }
    }

    /** An outage's alert is not about the crashing programs that it takes in, unless those are all that it has. */
    private static Stream<Fault> faultsOf(Alert.Labels labels, Active active) {
        List<Fault> all = active.counted.values().stream().distinct().toList();
        boolean isOutage =
                labels.blame().kind().isWide() && all.stream().anyMatch(fault -> fault.sort == FaultyFleet.Sort.DNS);
        return all.stream().filter(fault -> !isOutage || fault.sort == FaultyFleet.Sort.DNS);
    }

    private void checkMayResolve(Alert.Labels labels, Active active) {
        Set<Fault> own = faultsOf(labels, active).collect(toSet());
        // Programs that crash side by side can look like a fault of their nodes. Taking that back is no false word.
        if (!labels.blame().kind().isOfATeam() && own.removeIf(fault -> fault.sort == FaultyFleet.Sort.BUG)) {
            note("misblamed");
        }
        active.counted.forEach((uid, fault) -> {
            if (own.contains(fault) && fleet.suffers(uid, fault)) {
                violations.add(now + ": resolved while " + uid + " suffers " + fault + ": " + labels);
            }
        });
    }

    /** A pod is counted by one alert of the leader's, and a standby fires no other for it. Those that are held count none. */
    private void checkOneAlertForEachPod() {
        SimulatedReplica leader =
                replicas.stream().filter(SimulatedReplica::leads).findFirst().orElse(null);
        if (leader == null) {
            return;
        }
        Set<Alert.Labels> leaders =
                leader.published().alerts().stream().map(Alert::labels).collect(toSet());
        Map<String, Alert.Labels> byPod = new HashMap<>();
        for (SimulatedReplica replica : replicas) {
            replica.published().alerts().stream()
                    .filter(alert -> alert.isCurrent() && alerts.get(alert.labels()).fires)
                    .filter(alert -> replica.leads || !leaders.contains(alert.labels()))
                    .forEach(alert -> podsOf(alert, replica).forEach(uid -> {
                        Alert.Labels other = byPod.put(alert.kind() + uid, alert.labels());
                        if (other != null) {
                            violations.add(now + ": two alerts for " + uid + ": " + other + " and " + alert.labels());
                        }
                    }));
        }
    }

    private static Stream<Finding> findingsOf(String incident, SimulatedReplica replica) {
        return replica.published().incidents().stream()
                .filter(one -> one.id().equals(incident))
                .flatMap(one -> one.findings().stream());
    }

    private static Stream<String> podsOf(Alert alert, SimulatedReplica replica) {
        return findingsOf(alert.incident(), replica)
                .map(Finding::subject)
                .filter(subject -> !alert.blame().kind().isOfATeam()
                        || subject.namespace().equals(alert.audience().namespace()))
                .map(Subject::uid);
    }

    private void note(String what) {
        seen.merge(what, 1, Integer::sum);
    }
}
