package io.podstall.core.engine;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.model.findings.Blame;
import io.podstall.model.util.SlicedTask;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotInStepsTest {
    private static Engine duringAnOutage() {
        Scene scene = new Scene("");
        for (int n = 0; n < 30; n++) {
            scene.put(Manifest.node("node-" + n, "True", at(-90_000)));
            scene.put(PodJson.pod("pull-" + n)
                    .in("team-" + n)
                    .on("node-" + n)
                    .image("registry.example/app" + n + ":1")
                    .waiting("ErrImagePull", "dial tcp 192.0.2.4:443: connect: connection refused"));
        }
        scene.put(PodJson.pod("typo").waiting("ErrImagePull", "manifest unknown"));
        scene.engine.advanceTo(at(600));
        return scene.engine;
    }

    @Test
    void aSnapshotThatIsInterruptedAtEveryStepIsTheSame() {
        Engine interrupted = duringAnOutage();
        int turns = 1;
        while (!interrupted.prepareSnapshot(() -> false)) {
            turns++;
        }

        assertThat(turns).isGreaterThan(10);
        assertThat(interrupted.preparedSnapshot()).isEqualTo(duringAnOutage().snapshot());
        assertThat(interrupted.snapshot().findingsView().incidents())
                .extracting(incident -> incident.blame().kind())
                .containsExactly(Blame.Kind.REGISTRY, Blame.Kind.IMAGE);
    }

    @Test
    void afterAStepFailsNoneThatBuildsOnItRuns() {
        SlicedTask steps = new SlicedTask();
        List<String> ran = new ArrayList<>();
        steps.next(
                () -> steps.next(() -> ran.add("inner")),
                () -> {
                    throw new IllegalStateException();
                },
                () -> ran.add("last"));

        assertThatThrownBy(() -> steps.run(() -> true)).isInstanceOf(IllegalStateException.class);
        assertThat(ran).containsExactly("inner");
        assertThat(steps.isDone()).isTrue();
    }
}
