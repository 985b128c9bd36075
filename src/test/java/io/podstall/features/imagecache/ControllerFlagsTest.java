package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.features.Modules;
import io.podstall.model.objects.CacheController;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllerFlagsTest {
    private static PodJson controller(String... args) {
        return PodJson.pod("controller")
                .image("mirror.example/kubefledged-controller:v0.11.0")
                .with("spec.containers.0.args", List.of(args))
                .running();
    }

    @ParameterizedTest
    @CsvSource({
        "--stderrthreshold=INFO,                                             PT5M,  PT15M",
        "--image-pull-deadline-duration=10m0s --image-cache-refresh-frequency=0, PT10M, PT0S",
        "-image-pull-deadline-duration 90s,                                  PT90S, PT15M",
        "--image-pull-deadline-duration=1.5h,                                PT90M, PT15M",
        "--image-pull-deadline-duration=$(DEADLINE),                         ,      PT15M"
    })
    void flagsAreReadAsGoReadsThem(String args, Duration deadline, Duration refresh) {
        assertThat(controller(args.split(" ")).decoded().traits().cacheController())
                .isEqualTo(new CacheController(Optional.ofNullable(deadline), Optional.of(refresh), 0));
    }

    @Test
    void aSettingThatDiffersIsLoggedOnce() {
        List<String> logged = new ArrayList<>();
        Engine engine = new Engine(
                Configuration.parse("test.yaml", "cache: {pullDeadline: 1m}", Modules.ALL)
                        .engine(),
                new Observer() {
                    @Override
                    public void misconfigured(String problem) {
                        logged.add(problem);
                    }
                });
        Stream.of(controller(), controller().ready(true, 1))
                .forEach(pod -> engine.apply(new Change.Put(pod.decoded())));
        assertThat(logged)
                .containsExactly(
                        "cache.pullDeadline is 1m, but kube-fledged's controller runs with 5m; podstall goes by 5m");
    }

    private static Scene processing(PodJson... pods) {
        return new Scene()
                .list(ResourceKind.NODE, Manifest.node("node-1", "True", at(-900)))
                .put(Fledged.cache("shop", "base", Map.of(), Fledged.IMAGE)
                        .with("status", Fledged.status("Processing", "Create", T0, null)))
                .put(pods);
    }

    @Test
    void aSecondPodWithThatImageCannotShortenTheDeadline() {
        Scene scene = processing(
                controller(), controller("--image-pull-deadline-duration=1s").with("metadata.uid", "other"));
        assertThat(scene.causesAt(300)).isEmpty();
        assertThat(scene.causesAt(400)).containsExactly("Wedged");
    }

    @Test
    void aDeadlineThatCannotBeReadIsTakenToBeLong() {
        Scene scene = processing(controller("--image-pull-deadline-duration=$(DEADLINE)"));
        assertThat(scene.causesAt(3600)).isEmpty();
        assertThat(scene.causesAt(3700)).containsExactly("Wedged");
    }

    @Test
    void aTagThatNeverComesIsNotRetriedWithoutEndUnderASurgeLimit() {
        CacheCluster cluster = new CacheCluster(CacheCluster.ENFORCE + CacheCluster.SHORT_DEADLINE, 3, true);
        cluster.world.edit(
                ResourceKind.POD,
                "kube-fledged/kubefledged-controller",
                pod -> pod.with("spec.containers.0.args", List.of("--jobs-max-surge=2")));
        cluster.nodes.notPushed.add(CacheCluster.APP);
        cluster.run(1).create("base", List.of(CacheCluster.APP));
        assertThat(cluster.run(3000).operations("base")).hasSizeBetween(3, 7);
    }

    @Test
    void aQueueThatTheSurgeLimitHoldsIsNoWedgeAndItsDoomedPodsAreFailed() {
        PodJson job = Fledged.pullPod("base", "base-1", "node-1", Fledged.IMAGE)
                .in("shop")
                .with("metadata.uid", "job")
                .with("metadata.creationTimestamp", T0)
                .with("spec.initContainers", null)
                .waiting("ErrImagePull", "manifest unknown");
        Scene scene = processing(controller("--jobs-max-surge=1"), job);
        assertThat(scene.causesAt(1000)).containsExactly("ImageNotFound");
        assertThat(scene.repairsAt(1002)).containsExactly("failCachePod Eligible");

        scene.put(job.exited(0, 1002)).advanceTo(1004);
        assertThat(scene.causesAt(1300)).as("its deadline has only now begun").doesNotContain("Wedged");
        assertThat(scene.causesAt(1400)).contains("Wedged");
    }
}
