package io.podstall.core.engine;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.core.detect.PodEvents;
import io.podstall.features.Modules;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import io.podstall.testing.PodJson;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventEvidenceTest {
    private static final String NETWORK = "Failed to create pod sandbox: failed to setup network for sandbox: ";

    private final EventEvidence evidence = new EventEvidence(() -> 0, Modules.ALL::concerns, changed -> {});
    private final Pod waiting = PodJson.pod("web").decoded();

    private List<TrackedPod> outage(int pods, int retries) {
        String padding = "x".repeat(1900) + ": connection refused";
        List<TrackedPod> all =
                Stream.generate(() -> new TrackedPod(waiting)).limit(pods).toList();
        for (TrackedPod tracked : all) {
            for (int n = 0; n < retries; n++) {
                evidence.add(
                        new Event(
                                "e" + n,
                                waiting.subject(),
                                "",
                                "kubelet",
                                "FailedCreatePodSandBox",
                                NETWORK + n + padding,
                                at(n),
                                at(n),
                                1),
                        tracked,
                        T0,
                        T0);
            }
        }
        return all;
    }

    @ParameterizedTest
    @CsvSource({"3000,10", "25000,1"})
    void anOutageStaysWithinItsBytesAndEveryPodKeepsItsCauseAndItsAge(int pods, int retries) {
        List<TrackedPod> all = outage(pods, retries);

        assertThat(all.stream().mapToLong(tracked -> tracked.events.weight()).sum())
                .isBetween(EventEvidence.MAX_HELD_BYTES * 9 / 10, EventEvidence.MAX_HELD_BYTES);
        assertThat(all.get(0).events.all()).singleElement().satisfies(event -> {
            assertThat(event.message()).startsWith(NETWORK + (retries - 1)).endsWith("connection refused");
            assertThat(List.of(event.firstSeen(), event.lastSeen())).containsExactly(T0, at(retries - 1));
        });
    }

    @Test
    void podsThatStartGiveTheirRoomBack() {
        outage(2000, 10).forEach(evidence::release);
        assertThat(outage(1000, 10).get(0).events.all()).hasSize(10);
    }

    @Test
    void foldingKeepsTheReasonBesideItsSymptomAndEachVolumeApart() {
        PodEvents events = PodEvents.NONE;
        for (String message : List.of(
                "Failed to pull image: manifest unknown",
                "Error: ErrImagePull",
                "x for volume \"a\"",
                "x for volume \"b\"")) {
            events = events.with(
                    (Event) PodJson.pod("web").event("Failed", message, 1, 1).decoded());
        }
        assertThat(events.folded()).isEqualTo(events);
    }

    @ParameterizedTest
    @CsvSource({",1", "-60,1", "60,1", "1800,0"})
    void theEventOfAnUnknownPodIsKeptUnlessThatPodMustHaveGone(Integer podsListedAt, int kept) {
        evidence.add(
                (Event) PodJson.pod("web")
                        .event("Failed", "manifest unknown", 0, 0)
                        .decoded(),
                null,
                podsListedAt == null ? Times.UNKNOWN : at(podsListedAt),
                at(3600));
        TrackedPod late = new TrackedPod(waiting);
        evidence.claim(late);
        assertThat(late.events.all()).hasSize(kept);
    }
}
