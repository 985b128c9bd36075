package io.podstall.core.repair;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.creation.ReplaceStalePod;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairResultsTest {
    private final Scene scene = new Scene();
    private final RepairResults results = new RepairResults();
    private final List<String> told = new ArrayList<>();

    private static PodJson broken(String name, long second) {
        return PodJson.pod(name)
                .ownedBy("StatefulSet", "db")
                .with("metadata.creationTimestamp", at(second))
                .with("status.startTime", at(second))
                .waiting("ErrImagePull", "manifest unknown");
    }

    @ParameterizedTest
    @CsvSource({"true,Ended", "false,Persisted"})
    void aRepairHasEndedItsIncidentOnlyIfTheReplacementWorks(boolean works, String result) {
        FindingsView before = scene.put(broken("old", 0)).assessAt(60);
        Finding finding = before.findings().get(0);
        results.made(new Repair.Case(ReplaceStalePod.TYPE, finding.subject(), null, finding.key(), T0), before);

        scene.remove(broken("old", 0));
        judgeAt(61);
        assertThat(told).as("while no replacement has been tried").isEmpty();

        PodJson replacement = broken("new", 62);
        scene.put(works ? replacement.running().ready(true, 62) : replacement);
        LongStream.range(2, 40).forEach(minute -> judgeAt(60 * minute));
        assertThat(told).containsExactly("replaceStalePod " + result);
    }

    private void judgeAt(long second) {
        results.judge(scene.assessAt(second), (type, result) -> told.add(type + " " + result));
    }
}
