package io.podstall.features.volumes;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.app.config.Configuration;
import io.podstall.codec.Json;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.features.Modules;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StaleAttachmentTest {
    private final Manifest attachment =
            Manifest.attachment("pv-1", "node-1").with("metadata.creationTimestamp", at(-9000));
    private final Manifest claim = Manifest.claim("shop", "data", "pv-1");
    private final PodJson user = PodJson.pod("db").running().volume("persistentVolumeClaim", "claimName", "data");
    private final Scene scene = new Scene()
            .list(ResourceKind.NODE, Manifest.node("node-1", "True", T0), Manifest.node("node-2", "True", T0))
            .list(ResourceKind.CLAIM, claim);

    @Test
    void isStaleOnlyOnceItHasBeenUnusedForLongEnough() {
        assertThat(scene.put(user, attachment).causesAt(5000)).isEmpty();
        scene.remove(user);

        assertThat(scene.causesAt(5599)).isEmpty();
        assertThat(scene.causesAt(5600)).containsExactly("StaleAttachment");
        assertThat(scene.put(user).causesAt(5601)).isEmpty();
    }

    @Test
    void aGenericEphemeralVolumeOrAClaimThatIsNotKnownCountsAsUse() {
        scene.put(attachment, Manifest.claim("shop", "db-data", "pv-1"), user.volume("ephemeral"));
        assertThat(scene.causesAt(5000)).isEmpty();
        assertThat(scene.put(user.volume("persistentVolumeClaim", "claimName", "unknown"))
                        .causesAt(9000))
                .isEmpty();
        assertThat(scene.put(Manifest.claim("shop", "unknown", "pv-2")).causesAt(9999))
                .containsExactly("StaleAttachment");
    }

    @Test
    void aNodeThatIsGoneNeedsNothing() {
        scene.put(user, attachment).advanceTo(100).remove(Manifest.node("node-1", "True", T0));

        assertThat(scene.findingsAt(700)).singleElement().asString().contains("which no longer exists");
    }

    @Test
    void aDetachThatKeepsFailingIsDatedByItsRequest() {
        scene.put(
                user,
                attachment
                        .with("metadata.deletionTimestamp", at(100))
                        .with("status.detachError", Json.object("time", at(690), "message", "disk is locked")));

        assertThat(scene.causesAt(699)).isEmpty();
        assertThat(scene.findingsAt(700)).singleElement().asString().contains("disk is locked");
    }

    @Test
    void itIsLinkedToThePodThatWaitsForItsVolume() {
        PodJson waiting = PodJson.pod("db-new").on("node-2").volume("persistentVolumeClaim", "claimName", "data");
        scene.put(
                attachment,
                waiting,
                waiting.event(
                        "FailedAttachVolume",
                        "Multi-Attach error for volume \"pv-1\" Volume is already exclusively attached to one node",
                        1,
                        1));

        assertThat(scene.findingsAt(600))
                .extracting(
                        finding -> finding.details().get("attachment"),
                        finding -> finding.details().get("waitingPods"))
                .containsExactlyInAnyOrder(tuple(attachment.name(), null), tuple(null, "shop/db-new"));
    }

    @ParameterizedTest
    @CsvSource({"vol-1,0", "vol-2,1"})
    void oneLookTakesTheKubeletsWordThatAVolumeIsStillMounted(String handleInUse, int findings) {
        Engine engine = new Engine(Configuration.defaults(Modules.ALL).engine(), Observer.NONE);
        Manifest node = Manifest.node("node-1", "True", T0)
                .with("status.volumesInUse", List.of("kubernetes.io/csi/disk.example.com^" + handleInUse));
        attachment.with("metadata.name", "csi-" + DigestUtils.sha256Hex("vol-1disk.example.comnode-1"));
        Stream.of(node, attachment).forEach(object -> engine.apply(new Change.Put(object.decoded())));
        engine.apply(new Change.ListEnds(ResourceKind.NODE));
        engine.advanceTo(T0);

        assertThat(engine.snapshot().findingsView().findings()).hasSize(findings);
    }

    @ParameterizedTest
    @CsvSource({"vol-1,false,0", "vol-1,true,1", "vol-2,false,1"})
    void aVolumeWithNoAttachmentOfItsOwnMayShareTheHandle(String handleInUse, boolean hasOwn, int findings) {
        attachment.with("metadata.name", "csi-" + DigestUtils.sha256Hex("vol-1disk.example.comnode-1"));
        scene.put(attachment, Manifest.claim("shop", "data", "pv-2"), user).advanceTo(1);
        scene.put(Manifest.node("node-1", "True", T0)
                        .with("status.volumesInUse", List.of("kubernetes.io/csi/disk.example.com^" + handleInUse)))
                .advanceTo(2);
        if (hasOwn) {
            scene.put(Manifest.attachment("pv-2", "node-1"));
        }
        assertThat(scene.findingsAt(5000)).hasSize(findings);
    }

    @Test
    void oneScanDatesItByItsNodesLastReportAndLeavesTimeForTheDetach() {
        Attachment attachment = (Attachment) Manifest.attachment("pv", "node-1")
                .with("metadata.creationTimestamp", at(-900_000))
                .decoded();

        Suspicion suspicion = new StaleAttachment(Duration.ofMinutes(10))
                .inspect(attachment, StaleAttachment.Use.NO_POD, Times.UNKNOWN, at(100))
                .orElseThrow();

        assertThat(suspicion.finding().since()).isEqualTo(at(100));
        assertThat(suspicion.holdsAt(at(114))).isFalse();
        assertThat(suspicion.holdsAt(at(115))).isTrue();
    }
}
