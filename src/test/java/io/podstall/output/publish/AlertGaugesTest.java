package io.podstall.output.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Subject;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which held alerts have a series when there are more than fit. */
class AlertGaugesTest {
    private static final Kind KIND = Kind.named("StartFailure", Kind.OnePer.SUBJECT);
    private static final Subject POD = PodJson.pod("web").decoded().subject();

    private final Meters meters = new Meters("test");
    private final AlertGauges gauges = new AlertGauges(meters);

    private static Alert alert(Blame blame, Impact impact, int subjects) {
        Audience audience = new Audience("", "", Map.of(), impact, subjects, 1, POD, List.of());
        return new Alert(blame.name(), KIND, "Unknown", "Unknown", blame, audience, null);
    }

    private static Stream<Alert> badTags(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> alert(new Blame(Blame.Kind.IMAGE, "app:" + i), Impact.DEGRADED, 10));
    }

    private static Alert held(Alert alert) {
        return alert.held(Alert.Hold.until(Scene.T0));
    }

    private List<String> heldSeries() {
        return meters.scrape()
                .lines()
                .filter(line -> line.startsWith("podstall_incident_held{"))
                .toList();
    }

    @Test
    void aHeldOutageHasRoomAmongLargerFaultsOfTeams() {
        List<Alert> tags = badTags(1100).map(AlertGaugesTest::held).toList();
        gauges.set(tags);
        List<String> before = heldSeries();
        Alert outage = held(alert(Blame.CLUSTER, Impact.WIDESPREAD, 3));

        gauges.set(Stream.concat(tags.stream(), Stream.of(outage)).toList());

        assertThat(before).hasSize(Meters.MAX_SERIES);
        assertThat(heldSeries()).containsAll(before).anyMatch(line -> line.contains("blame=\"cluster\""));
    }

    @Test
    void anAlertThatHadASeriesKeepsOneWhenItIsHeld() {
        Alert smallest = alert(new Blame(Blame.Kind.IMAGE, "first"), Impact.DEGRADED, 1);
        gauges.set(List.of(smallest));

        gauges.set(Stream.concat(badTags(1100), Stream.of(smallest))
                .map(AlertGaugesTest::held)
                .toList());

        assertThat(heldSeries()).hasSize(Meters.MAX_SERIES).anyMatch(line -> line.contains("blame=\"first\""));
    }
}
