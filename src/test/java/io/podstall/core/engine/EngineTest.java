package io.podstall.core.engine;

import static io.podstall.testing.PodJson.pod;
import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.SavedObjects;
import io.podstall.features.Modules;
import io.podstall.features.termination.TerminationModule;
import io.podstall.features.volumes.Orphans;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EngineTest {
    private final Scene scene = new Scene();
    private final PodJson stuck = pod("stuck").running().dueToGoAt(0, 30);

    @Test
    void staleStateRaisesNoFindingAndResolvesNone() {
        assertThat(scene.put(stuck, pod("later").running().dueToGoAt(100, 30)).findingsAt(130))
                .hasSize(1);
        scene.engine.setCurrent(false);
        assertThat(scene.findingsAt(1000)).hasSize(1);
        scene.engine.setCurrent(true);
        assertThat(scene.findingsAt(1001)).hasSize(2);
    }

    @Test
    void onlyAWholeListProvesAbsence() {
        scene.put(stuck).findingsAt(200);
        scene.engine.apply(new Change.ListBegins(ResourceKind.POD));
        assertThat(scene.findingsAt(201)).hasSize(1);
        assertThat(scene.list(ResourceKind.POD).findingsAt(202)).isEmpty();
    }

    @Test
    void aPodThatCanNoLongerBeDecodedIsNotJudgedByItsPast() {
        scene.put(stuck).engine.apply(new Change.Unreadable(ResourceKind.POD, "uid-stuck", "bad"));
        assertThat(scene.findingsAt(200)).isEmpty();
    }

    @Test
    void aNodeThatCannotBeDecodedIsNotGone() {
        scene.put(stuck).list(ResourceKind.NODE).engine.apply(new Change.Unreadable(ResourceKind.NODE, "", "bad"));
        assertThat(scene.causesAt(200)).containsExactly("Unknown");
    }

    static Stream<Arguments> recordings() {
        return Stream.of(
                Arguments.of("healthy-kubelet-restart", "03:03:24", ""),
                Arguments.of("healthy-lifecycles", "03:03:31", ""),
                Arguments.of("healthy-long-grace-period", "03:03:02", ""),
                Arguments.of("healthy-sandbox-recreated", "03:03:22", ""),
                Arguments.of("healthy-static-pod", "03:06:15", ""),
                Arguments.of("busy-volume", "03:14:35", "VolumeTeardown ".repeat(5)),
                Arguments.of("finalizer", "03:06:29", "Finalizer"),
                Arguments.of("hostpath-type", "03:08:02", "HostPathInvalid"),
                Arguments.of("missing-user", "03:09:05", "ImageUserMissing ImageUserMissing"),
                Arguments.of("node-lost", "03:15:04", "NodeUnreachable NodeUnreachable"),
                Arguments.of("regression-healed", "03:04:38", "LeftTerminalPhase LeftTerminalPhase"),
                Arguments.of(
                        "start-failures",
                        "03:14:27",
                        "CommandNotFound CommandNotFound ConfigMissing ConfigMissing ConfigMissing ImageNameInvalid ImageNeverPull "
                                + "NodeSelectorMismatch RegistryUnreachable RunAsNonRootViolated RuntimeCreateFailed RuntimeHandlerMissing"));
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void judgesRecordingsOfARealCluster(String name, String time, String causes) throws IOException {
        try (InputStream recording = getClass().getResourceAsStream("/recordings/" + name + ".jsonl")) {
            new SavedObjects(Modules.ALL.decoders(), scene.engine::apply).read(recording);
        }
        long second =
                Duration.between(T0, Instant.parse("2026-12-25T" + time + "Z")).toSeconds();
        assertThat(scene.causesAt(second).stream().sorted().collect(joining(" ")))
                .isEqualTo(causes.strip());
    }

    private boolean judgeAtMost(int subjects, long second) {
        AtomicInteger left = new AtomicInteger(subjects);
        return scene.engine.advanceTo(at(second), () -> left.getAndDecrement() > 0);
    }

    @Test
    void aFloodOfChangesStarvesNeitherADeadlineNorAnotherKind() {
        scene.list(ResourceKind.NODE, Manifest.node("node-1", "True", at(-900)))
                .put(stuck)
                .advanceTo(100);
        IntStream.range(0, 100).forEach(i -> scene.put(pod("busy-" + i)));
        scene.put(Manifest.attachment("pv-1", "gone").with("metadata.deletionTimestamp", at(-900)));

        assertThat(List.of(judgeAtMost(3, 120), judgeAtMost(3, 121))).containsOnly(false);

        assertThat(scene.engine.snapshot().findingsView().findings())
                .extracting(Finding::kind)
                .containsExactlyInAnyOrder(TerminationModule.KIND, Orphans.KIND);
        assertThat(scene.engine.judgedUntil()).isEqualTo(at(100));
        assertThat(scene.advanceTo(122).engine.judgedUntil()).isEqualTo(at(122));
    }

    @Test
    void aStaleKindFreezesOnlyWhatRestsOnItAndIsNamed() {
        Manifest failed = Fledged.cache("shop", "base", Map.of(), Fledged.IMAGE)
                .with("status", Fledged.status("Aborted", "", T0, T0));
        Manifest running = Fledged.cache("shop", "other", Map.of(), Fledged.IMAGE)
                .with("status", Fledged.status("Processing", "Create", T0, null));
        assertThat(scene.put(failed, running, stuck).repairsAt(10)).hasSize(1);

        scene.engine.setStale(Map.of(ResourceKind.IMAGE_CACHE, "500"));

        assertThat(scene.causesAt(9000)).containsExactlyInAnyOrder("OperationFailed", "Unknown");
        assertThat(scene.repairsAt(9000)).containsExactly("forceDeletePod BarePod");
        assertThat(scene.assessAt(9000).notExamined())
                .singleElement()
                .asString()
                .contains("ImageCaches cannot be read", "500");
        assertThat(scene.engine.judgedUntil()).isEqualTo(at(9000));
        scene.engine.setStale(Map.of());
        assertThat(scene.engine.judgedUntil()).isEqualTo(at(9000));
    }

    @Test
    void aNodeWhoseLastStateCannotBeDecodedIsGoneAllTheSame() {
        scene.put(stuck)
                .list(ResourceKind.NODE)
                .engine
                .apply(new Change.Unreadable(ResourceKind.NODE, "u", "bad", "node-1", false));
        assertThat(scene.causesAt(200)).containsExactly("Unknown");
        scene.engine.apply(new Change.Unreadable(ResourceKind.NODE, "u", "bad", "node-1", true));
        assertThat(scene.causesAt(201)).containsExactly("NodeGone");
    }
}
