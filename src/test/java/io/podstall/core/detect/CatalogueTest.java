package io.podstall.core.detect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.findings.Finding;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogueTest {
    private static final Catalogue BUILT_IN =
            Configuration.defaults(Modules.ALL).catalogue();

    static Stream<Arguments> reportedMessages() throws IOException {
        try (InputStream table = CatalogueTest.class.getResourceAsStream("reported-messages.tsv")) {
            return new String(table.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(row -> Arguments.of((Object[]) row.split("\t")));
        }
    }

    @ParameterizedTest(name = "{0}: {2}")
    @MethodSource("reportedMessages")
    void namesTheCauseOfAReportedMessage(String cause, String reason, String message) {
        PodJson pod = PodJson.pod("web");
        Scene scene = new Scene();
        if (reason.equals("FailedKillPod")) {
            pod.running().dueToGoAt(1, 1);
        }
        if (KubeletEvents.waitingStage(reason) != null) {
            scene.put(pod.waiting(reason, message));
        } else {
            scene.put(pod, pod.event(reason, message, 1, 600));
        }
        assertThat(scene.causesAt(660)).containsExactly(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"toomanyrequests", "unauthorized", "x509", "not-found", "denied"})
    void aWordInAnImagesNameIsNoCause(String word) {
        String message = "Failed to pull image \"example.com/" + word + ":1\": something new";
        assertThat(BUILT_IN.classify(StartStage.IMAGE, "Failed", message).isKnown())
                .isFalse();
    }

    @Test
    void aUsersEntryComesFirst() {
        Scene scene = new Scene("""
                detect:
                  catalogue:
                    - {cause: MirrorStale, stage: image, patterns: 'mirror\\.corp.*manifest unknown', permanent: true, advice: Sync it.}
                """);
        scene.put(PodJson.pod("web").waiting("ErrImagePull", "mirror.corp/app: manifest unknown"));
        assertThat(scene.findingsAt(20))
                .extracting(Finding::cause, Finding::advice)
                .containsExactly(tuple("MirrorStale", "Sync it."));
    }
}
