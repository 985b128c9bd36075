package io.podstall.cluster.history;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two replicas and their Secret, under failing requests and wrong clocks. */
class HistoryKeeperTest {
    private static final Resource NODE =
            Manifest.node("node-1", "True", Scene.T0).decoded();

    private final SimulatedReplica.Secret secret = new SimulatedReplica.Secret();
    private final List<SimulatedReplica> running = new ArrayList<>();
    private long now = 60;

    private static Resource badTag(int number) {
        return PodJson.pod("web-" + number)
                .image("web:" + number)
                .waiting("ErrImagePull", "manifest unknown")
                .decoded();
    }

    private SimulatedReplica start(boolean leads, Resource... objects) {
        SimulatedReplica replica =
                new SimulatedReplica(Stream.concat(Stream.of(NODE), Stream.of(objects)), secret, () -> at(now));
        replica.leads = leads;
        running.add(replica);
        run(20);
        return replica;
    }

    private void run(int seconds, Change... changes) {
        running.forEach(replica -> replica.step(List.of(changes)));
        for (long end = now + seconds; now < end; ) {
            now += 5;
            running.forEach(replica -> replica.step(List.of()));
        }
    }

    private List<PastIncident> stored() {
        return new HistoryCodec(List.of()).decode(secret.text).incidents();
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 429, 500})
    void aStandbyThatTakesOverWhileTheSecretFailsKeepsTheAlertsAndRaisesNewOnes(int status) {
        SimulatedReplica leader = start(true, badTag(1));
        SimulatedReplica standby = start(false);

        secret.failure = status;
        running.remove(leader);
        standby.leads = true;
        run(20, new Change.Put(badTag(2)));

        assertThat(standby.published().alerts())
                .extracting(alert -> alert.blame().name(), Alert::isCurrent)
                .containsExactly(tuple("web:2", true), tuple("web:1", false));
    }

    @Test
    void aStandbyHoldsWhatOnlyTheLeaderSeesForAsLongAsTheLeaderWrites() {
        start(true, badTag(1));
        SimulatedReplica standby = start(false);

        run(3600);
        assertThat(standby.published().alerts()).singleElement().returns(false, Alert::isCurrent);

        secret.failure = 500;
        run(310);
        assertThat(standby.published().alerts()).isEmpty();
    }

    @Test
    void aClockThatJumpsDaysAheadAndBackNeitherEmptiesNorFreezesTheHistory() {
        start(true, badTag(1), badTag(2));
        run(10, new Change.Remove(badTag(1)));
        long right = now;

        now += 3 * 86_400;
        run(60);
        now = right + 60;
        run(10, new Change.Put(badTag(3)));

        assertThat(stored())
                .extracting(incident -> incident.blame().name())
                .containsExactlyInAnyOrder("web:1", "web:2", "web:3");
    }

    @Test
    void anIncidentGoesADayAfterItsEnd() {
        start(true, badTag(1));
        run(86_300, new Change.Remove(badTag(1)));
        assertThat(stored()).hasSize(1);

        run(200);

        assertThat(stored()).isEmpty();
    }

    @Test
    void aStandbyThatSawAFaultEndDoesNotHoldItsAlertWhenItTakesOver() {
        SimulatedReplica leader = start(true, badTag(1));
        SimulatedReplica standby = start(false, badTag(1));
        running.remove(leader);
        run(5, new Change.Remove(badTag(1)));

        standby.leads = true;
        run(10);

        assertThat(standby.published().alerts()).isEmpty();
    }
}
