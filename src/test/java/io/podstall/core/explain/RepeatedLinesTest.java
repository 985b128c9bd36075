package io.podstall.core.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.findings.Explanation;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RepeatedLinesTest {
    private static Explanation explain(String... lines) {
        Explainer explainer = Configuration.defaults(Modules.ALL).explainer();
        Stream.of(lines).forEach(explainer);
        return explainer.finish();
    }

    private static String line(char level, int second, String message) {
        return level + "0105 10:00:0" + second + ".000000     812 kubelet.go:1] " + message;
    }

    @Test
    void eachRepeatCountsForItsOwnPod() {
        String failure = "\"Error syncing pod\" err=\"ErrImagePull: manifest unknown\" pod=\"shop/";

        assertThat(explain(
                                line('E', 1, failure + "a\""),
                                line('E', 2, failure + "b\""),
                                line('E', 3, failure + "a\""),
                                line('E', 4, failure + "a\""))
                        .clues())
                .extracting(clue -> clue.subject().name() + " " + clue.cause() + " " + clue.count())
                .containsExactly("a ImageNotFound 3", "b ImageNotFound 1");
    }

    @Test
    void aLineThatConcernedNoPodIsTroubleWhenItComesFromThePodWorkers() {
        String ofKubelet = line('E', 1, "\"Failed to frobnicate\"");

        assertThat(explain(ofKubelet, ofKubelet).undecided()).isFalse();
        assertThat(explain(ofKubelet, ofKubelet.replace("kubelet.go", "pod_workers.go"))
                        .undecided())
                .isTrue();
    }

    @Test
    void aLineThatWasRoutineIsStillTroubleWhenItComesAsAnError() {
        String message = "\"pod sandbox is odd\" err=\"failed to frobnicate\"";

        assertThat(explain(line('I', 1, message), line('I', 2, message)).undecided())
                .isFalse();
        assertThat(explain(line('I', 1, message), line('E', 2, message)).undecided())
                .isTrue();
    }
}
