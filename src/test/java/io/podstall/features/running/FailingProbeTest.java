package io.podstall.features.running;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Finding;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailingProbeTest {
    private static final String REFUSED = "dial tcp 10.0.0.1:1: connect: connection refused";

    private final Scene scene = new Scene();

    private static PodJson unready(String name) {
        return PodJson.pod(name)
                .ownedBy("ReplicaSet", "web")
                .running()
                .ready(false, 0)
                .with("spec.containers.0.ports", List.of(Map.of("containerPort", 7000, "name", "http")));
    }

    private static PodJson probed(PodJson pod, String probe, String handler, Object port) {
        return pod.with("spec.containers.0." + probe + "Probe", Map.of(handler, Map.of("port", port)));
    }

    private Optional<String> subcauseOf(PodJson pod, String answer) {
        scene.put(
                pod,
                pod.event("Unhealthy", "Readiness probe failed: " + answer, 0, 900)
                        .with("count", 90));
        return scene.findingsAt(2000).get(0).subcause();
    }

    @ParameterizedTest(name = "{0} {1} beside {2} {3}: {5}")
    @CsvSource(delimiter = '|', textBlock = """
    tcpSocket | 7001 |           |      | connection refused                      | WrongPort
    tcpSocket | 7001 | tcpSocket | http | connection refused                      | WrongPort
    tcpSocket | http |           |      | connection refused                      |
    tcpSocket | 7000 | tcpSocket | 7001 | connection refused                      |
    tcpSocket | 7001 | httpGet   | 7001 | connection refused                      |
    httpGet   | web  |           |      | strconv.Atoi: parsing "web"             | WrongPort
    grpc      | 7000 | httpGet   | 7000 | timeout: failed to connect service      | WrongProtocol
    grpc      | 7000 |           |      | timeout: failed to connect service      |
    httpGet   | 7000 | tcpSocket | 7000 | Get "http://10.0.0.1:7000/": EOF        |
    httpGet   | 7000 | grpc      | 7000 | Get "http://10.0.0.1:7000/": EOF        | WrongProtocol
    grpc      | 7000 | tcpSocket | 7000 | timeout: failed to connect service      |
    httpGet   | 7000 |           |      | HTTP probe failed with statuscode: 503  |
    httpGet   | 7000 |           |      | dial tcp 10.0.0.1:7000: i/o timeout     |
    httpGet   | 7000 |           |      | context deadline exceeded               | TimedOut
    """)
    void aReadinessProbeIsComparedWithThePortsAndTheLivenessProbe(
            String handler, String port, String otherHandler, String otherPort, String answer, String subcause) {
        PodJson pod =
                probed(unready("web-a"), "readiness", handler, port.matches("\\d+") ? Integer.valueOf(port) : port);
        assertThat(subcauseOf(otherHandler == null ? pod : probed(pod, "liveness", otherHandler, otherPort), answer))
                .isEqualTo(Optional.ofNullable(subcause));
    }

    @Test
    void aProbeThatHasPassedBeforeAsksTheRightThing() {
        assertThat(subcauseOf(probed(unready("web-a").ready(false, 500), "readiness", "tcpSocket", 7001), REFUSED))
                .isEmpty();
    }

    @Test
    void soDoesOneThatPassesInOtherPodsOfTheRevision() {
        scene.put(unready("web-b").ready(true, 10), unready("web-c").ready(true, 10));
        assertThat(subcauseOf(probed(unready("web-a"), "readiness", "tcpSocket", 7001), REFUSED))
                .isEmpty();
    }

    @Test
    void aPortThatIsOnlyKnownToBeOpenGetsBothExplanations() {
        subcauseOf(
                probed(probed(unready("web-a"), "readiness", "grpc", 7000), "liveness", "tcpSocket", 7000),
                "timeout: failed to connect service");
        assertThat(scene.findingsAt(2000).get(0).advice()).contains("another protocol there, or it hangs");
    }

    @Test
    void thePortMayBeThatOfAnotherContainer() {
        PodJson pod = probed(unready("web-a"), "readiness", "tcpSocket", 7001)
                .with("spec.initContainers", List.of(Map.of("name", "proxy", "restartPolicy", "Always")))
                .with(
                        "status.initContainerStatuses",
                        List.of(Map.of(
                                "name",
                                "proxy",
                                "ready",
                                true,
                                "started",
                                true,
                                "state",
                                Map.of("running", Map.of()))));
        assertThat(subcauseOf(pod, REFUSED)).isEmpty();
    }

    @Test
    void anAnswerThatItNoLongerGetsDoesNotCount() {
        PodJson pod = probed(unready("web-a"), "readiness", "httpGet", 7000);
        scene.put(pod, pod.event("Unhealthy", "Readiness probe failed: statuscode: 503", 910, 1900));
        assertThat(subcauseOf(pod, "HTTP probe failed with statuscode: 404")).isEmpty();
    }

    @Test
    void whatACommandPrintedCanBeLeftOut() {
        subcauseOf(
                unready("web-a").with("spec.containers.0.readinessProbe.exec.command", List.of("check")), "no login");
        Finding finding = scene.findingsAt(2000).get(0);
        assertThat(finding.evidence().toString()).contains("no login");
        assertThat(finding.withoutProgramOutput().evidence().toString()).doesNotContain("no login");
    }

    @Test
    void aLateFailureOfAnotherSortDoesNotHideTheUsualAnswer() {
        PodJson pod = probed(unready("web-a"), "readiness", "httpGet", 7000);
        scene.put(pod, pod.event("Unhealthy", "Readiness probe failed: " + REFUSED, 950, 950));
        assertThat(subcauseOf(pod, "HTTP probe failed with statuscode: 404")).contains("WrongPath");
    }
}
