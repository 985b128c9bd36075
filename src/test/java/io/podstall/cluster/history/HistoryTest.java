package io.podstall.cluster.history;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.app.config.Configuration;
import io.podstall.codec.MalformedException;
import io.podstall.features.Modules;
import io.podstall.features.imagecache.NodeLabel;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Alert;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RestoredState;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    /** As version 1 stores it. Every later version must open this whole. */
    private static final String STORED = """
   {"version":1,"incidents":[{"id":"0123456789ab","type":"StartFailure","cause":"RateLimited","family":"Registry",\
   "blame":{"kind":"Registry","name":"r.example"},"rationale":"fails for 3 images","impact":"widespread",\
   "since":"2026-01-05T09:00:00Z","endedAt":"2026-01-05T10:00:00Z","subjects":3,"namespaces":["shop"],"nodes":["node-1"],\
   "example":{"kind":"Pod","namespace":"shop","name":"web","uid":"u"},"evidence":["Seen: 429"],"advice":"Wait."}],\
   "attempts":[{"action":"forceDeletePod","outcome":"Done","reason":null,"detail":"forced","number":7,\
   "at":"2026-01-05T09:30:00Z","subject":{"kind":"Pod","namespace":"shop","name":"old","uid":"o"},"node":"node-1"}],\
   "verdicts":[{"action":"forceDeletePod","outcome":"Refused","reason":"Paused","detail":"paused","key":"k"}],\
   "events":[{"id":"e","about":{"kind":"Pod","namespace":"shop","name":"web","uid":"u"},"container":"main",\
   "reporter":"kubelet","reason":"Failed","message":"429","firstSeen":"2026-01-05T09:00:00Z",\
   "lastSeen":"2026-01-05T09:10:00Z","count":4}]}""";

    private final HistoryCodec codec =
            new HistoryCodec(Configuration.defaults(Modules.ALL).repair().repairTypes());
    private final Scene scene = new Scene();

    static String gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static PodJson pull(String name, int number, String error) {
        return PodJson.pod(name + number)
                .in("team-" + number)
                .on("node-" + number)
                .image("r.example/" + name + number)
                .waiting("ErrImagePull", error);
    }

    @Test
    void whatVersionOneStoredOpensWhole() throws IOException {
        assertThat(codec.encode(codec.decode(gzip(STORED))).base64()).isEqualTo(gzip(STORED));
    }

    @Test
    void anotherVersionOrDamageIsRefused() {
        assertThatThrownBy(() -> codec.decode(gzip("{\"version\":2}"))).hasMessageContaining("version 2");
        assertThatThrownBy(() -> codec.decode(gzip(STORED).substring(0, 64))).isInstanceOf(MalformedException.class);
    }

    @Test
    void anIncidentIsKeptWithItsExampleForADayAfterItsEnd() {
        PodJson pod = pull("typo", 1, "manifest unknown");
        History open = History.EMPTY.withIncidentsOf(scene.put(pod).assessAt(30));
        assertThat(open.withIncidentsOf(scene.assessAt(90))).isEqualTo(open);

        History ended = open.withIncidentsOf(scene.remove(pod).assessAt(100));

        assertThat(ended.expiredAt(at(86_499)).incidents()).singleElement().satisfies(incident -> {
            assertThat(incident.endedAt()).isEqualTo(at(100));
            assertThat(incident.example().name()).isEqualTo("typo1");
            assertThat(Evidence.lines(incident.evidence()).toString()).contains("manifest unknown");
        });
        assertThat(ended.expiredAt(at(86_500)).incidents()).isEmpty();
    }

    @Test
    void aFloodIsCutToSizeAndLeavesTheOutage() {
        IntStream.range(0, 5).forEach(n -> scene.put(pull("app", n, "429 Too Many Requests")));
        History history = History.EMPTY.withIncidentsOf(scene.assessAt(200));
        IntStream.range(0, 5).forEach(n -> scene.remove(pull("app", n, "")));
        Random random = new Random(1);
        IntStream.range(0, 1200)
                .forEach(n -> scene.put(pull(
                        "typo",
                        n,
                        "manifest unknown "
                                + random.longs(50).mapToObj(Long::toHexString).collect(joining()))));

        HistoryCodec.Encoded encoded = codec.encode(history.withIncidentsOf(scene.assessAt(300)));

        assertThat(encoded.size()).isBetween(HistoryCodec.MAX_BYTES / 2, HistoryCodec.MAX_BYTES);
        assertThat(codec.decode(encoded.base64()).incidents().get(0).blame().name())
                .isEqualTo("r.example");
    }

    @Test
    void neitherRefusalsNorNodeLabelsPushOutWhatWasDoneToAPod() {
        Subject pod = new Subject("Pod", "shop", "web", "u");
        Attempt done = new Attempt(1, T0, pod, null, Verdict.of(ForceDelete.TYPE, Verdict.Outcome.DONE, "forced"));
        Attempt refused =
                new Attempt(1, T0, pod, null, Verdict.because(ForceDelete.TYPE, RefusalReason.PAUSED, "paused"));

        Attempt label = new Attempt(1, T0, pod, null, Verdict.of(NodeLabel.TYPE, Verdict.Outcome.DONE, "labelled"));

        History history = History.EMPTY
                .withAttempts(List.of(done))
                .withAttempts(Collections.nCopies(5000, refused))
                .withAttempts(Collections.nCopies(5000, label));

        assertThat(history.attempts()).hasSize(2 * History.MAX_ATTEMPTS + 1);
        assertThat(history.smaller().smaller().attempts()).contains(done);
    }

    @Test
    void aRestartKeepsAWideBlameThatItsStragglersNoLongerShow() {
        IntStream.range(0, 5).forEach(n -> scene.put(pull("app", n, "429 Too Many Requests")));
        scene.assessAt(200);
        IntStream.range(1, 5).forEach(n -> scene.remove(pull("app", n, "")));
        FindingsView before = scene.assessAt(300);
        Scene restarted = new Scene().advanceTo(400).put(pull("app", 0, "dial tcp: i/o timeout"));

        restarted.engine.recall(new RestoredState(
                History.EMPTY.withIncidentsOf(before).incidents(), List.of(), List.of(), at(300), false));

        assertThat(restarted.assessAt(700).incidents())
                .extracting(Incident::id, Incident::cause, Incident::blame)
                .containsExactly(tuple(
                        before.incidents().get(0).id(),
                        before.incidents().get(0).cause(),
                        new Blame(Blame.Kind.REGISTRY, "r.example")));
    }

    private static PodJson evicted(String name, long second) {
        return PodJson.pod(name).ownedBy("DaemonSet", "logs").evicted(second);
    }

    private History afterThreeEvictions() {
        IntStream.range(0, 3).forEach(n -> scene.put(evicted("logs-" + n, n)).remove(evicted("logs-" + n, n)));
        return History.EMPTY.withIncidentsOf(scene.assessAt(10));
    }

    @Test
    void theWaitToBeSureIsNoPartOfAnIncident() {
        History ended = afterThreeEvictions().withIncidentsOf(scene.assessAt(1300));

        assertThat(ended.incidents())
                .extracting(PastIncident::since, PastIncident::endedAt)
                .containsExactly(tuple(at(0), at(2)));
        assertThat(scene.engine.recentlyResolved()).extracting(Finding::endedAt).containsExactly(at(2));
    }

    @Test
    void aLaterReplicaKeepsTheAlertOfEvictionsWhosePodsHaveGoneForJustAsLong() {
        History stored = codec.decode(codec.encode(afterThreeEvictions()).base64());
        Scene later = new Scene().advanceTo(600);

        later.engine.recall(new RestoredState(stored.incidents(), stored.alerts(), List.of(), stored.seenAt(), false));

        assertThat(later.assessAt(1201).alerts())
                .isEqualTo(scene.assessAt(1201).alerts())
                .hasSize(1);
        assertThat(later.assessAt(1202).alerts()).isEmpty();
    }

    @Test
    void aHistoryFromLongAgoRaisesNoAlert() {
        scene.put(pull("typo", 1, "manifest unknown"));
        History stored = afterThreeEvictions().withIncidentsOf(scene.assessAt(30));
        Scene later = new Scene().advanceTo(90_000);

        later.engine.recall(new RestoredState(stored.incidents(), stored.alerts(), List.of(), stored.seenAt(), false));

        assertThat(later.assessAt(90_000).alerts()).hasSize(2).noneMatch(Alert::isCurrent);
        assertThat(later.assessAt(90_300).alerts()).isEmpty();
    }

    @Test
    void anIncidentThatAnOutageTakesInNamesItAndAllOfThatIsStored() {
        History narrow = History.EMPTY.withIncidentsOf(
                scene.put(pull("app", 0, "429 Too Many Requests")).assessAt(200));
        IntStream.range(1, 5).forEach(n -> scene.put(pull("app", n, "429 Too Many Requests")));

        History wide = narrow.withIncidentsOf(scene.assessAt(300));

        assertThat(wide.incidents())
                .extracting(incident -> incident.blame().kind(), PastIncident::partOf)
                .containsExactly(
                        tuple(Blame.Kind.REGISTRY, ""),
                        tuple(Blame.Kind.IMAGE, wide.incidents().get(0).id()));
        assertThat(wide.alerts()).hasSize(2);
        assertThat(codec.decode(codec.encode(wide).base64())).isEqualTo(wide);
    }

    @Test
    void aFaultThatBeganLongAfterTheHistoryWasLastWrittenIsAnotherIncident() {
        PodJson first = PodJson.pod("first").exited(0, 1).dueToGoAt(0, 30);
        History stored = History.EMPTY.withIncidentsOf(scene.put(first).assessAt(200));
        Scene later = new Scene()
                .advanceTo(9000)
                .put(PodJson.pod("second").exited(0, 1).dueToGoAt(5000, 30));

        later.engine.recall(new RestoredState(stored.incidents(), stored.alerts(), List.of(), stored.seenAt(), false));

        assertThat(later.assessAt(9000).incidents()).extracting(Incident::since).containsExactly(at(5000));
    }
}
