package io.podstall.features.imagecache;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.core.repair.Write;
import io.podstall.features.Modules;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import io.podstall.testing.World;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A simulated cluster with kube-fledged, and with or without podstall. Times are seconds after the start. */
final class CacheCluster {
    static final String APP = "registry.example/app:1";
    static final String OTHER = "registry.example/other:1";
    static final String SHORT_DEADLINE = "cache: {pullDeadline: 60s, refreshFrequency: 0s}";
    static final String ENFORCE = """
        remediate:
          failCachePod: {mode: enforce}
          retryCache: {mode: enforce}
          unwedgeCache: {mode: enforce}
          forceDeletePod: {mode: enforce}
          labelNode: {mode: disabled}
        """;

    final World world;
    final SimulatedNodes nodes;
    final FledgedDouble controller;
    /** Null where it does not run. */
    World.Replica podstall;

    /** The controller's flags are those that the configuration gives under {@code cache}. */
    CacheCluster(String configuration, int nodeCount, boolean withPodstall) {
        this(configuration, configuration, nodeCount, withPodstall);
    }

    CacheCluster(String configuration, String controllerFlags, int nodeCount, boolean withPodstall) {
        Configuration read = Configuration.parse("test.yaml", controllerFlags, Modules.ALL);
        world = new World(configuration);
        world.now = at(-3600);
        nodes = new SimulatedNodes(world);
        IntStream.range(0, nodeCount).forEach(i -> nodes.add("node-" + i));
        world.now = T0;
        controller = new FledgedDouble(world, nodes, CacheSettings.of(read.modules(), null));
        podstall = withPodstall ? world.replica() : null;
    }

    /** With every repair enforced and a short deadline, just after the cache "base" was created. */
    static CacheCluster creatingBase(int nodeCount, String... images) {
        CacheCluster cluster = new CacheCluster(ENFORCE + SHORT_DEADLINE, nodeCount, true).run(1);
        cluster.create("base", List.of(images));
        return cluster;
    }

    static String[] images(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "registry.example/app" + i + ":1")
                .toArray(String[]::new);
    }

    long second() {
        return Duration.between(T0, world.now).toSeconds();
    }

    CacheCluster run(long seconds) {
        for (long i = 0; i < seconds; i++) {
            controller.step();
            nodes.step();
            world.run(1, podstall == null ? new World.Replica[0] : new World.Replica[] {podstall});
        }
        return this;
    }

    /** Fails if the condition does not hold within the hour. */
    void runUntil(BooleanSupplier condition) {
        for (long end = second() + 3600; !condition.getAsBoolean(); run(1)) {
            assertThat(second()).as("seconds without the condition holding").isLessThan(end);
        }
    }

    void create(String cache, List<String> images) {
        create(cache, Map.of(), images);
    }

    void create(String cache, Map<String, String> selector, List<String> images) {
        world.put(Fledged.cache(FledgedDouble.NAMESPACE, cache, selector, images.toArray(String[]::new))
                .with("metadata.uid", "uid-" + cache)
                .with("metadata.creationTimestamp", world.now));
    }

    void edit(String cache, List<String> images) {
        change(cache, manifest -> manifest.with("spec.cacheSpec.0.images", images));
    }

    /** As the runbook says to: an annotation that is there is removed first. */
    void annotate(String cache, String annotation) {
        if (controller.stored(cache).triggers().contains(annotation)) {
            withdraw(cache, annotation);
        }
        change(cache, manifest -> manifest.annotation(annotation, ""));
    }

    void withdraw(String cache, String annotation) {
        change(cache, manifest -> manifest.annotation(annotation, null));
    }

    private void change(String cache, UnaryOperator<Manifest> change) {
        world.edit(ResourceKind.IMAGE_CACHE, FledgedDouble.NAMESPACE + "/" + cache, change);
    }

    ImageCache.Operation status(String cache) {
        return controller.stored(cache).operation();
    }

    long copies(String cache) {
        return nodes.copiesOf(controller.stored(cache).groups().get(0).images());
    }

    /** Every node has every image. */
    boolean isWarm(String cache) {
        return copies(cache)
                == (long) nodes.count()
                        * controller.stored(cache).groups().get(0).images().size();
    }

    List<String> operations(String cache) {
        return controller.operations.stream()
                .filter(operation -> operation.cache.equals(cache))
                .map(operation -> operation.type)
                .toList();
    }

    /** Whether podstall's annotation began it. */
    boolean isPodstalls(FledgedDouble.Operation operation) {
        return world.writes.stream()
                .anyMatch(made -> made.write() instanceof Write.Annotate annotate
                        && made.at().equals(operation.startedAt)
                        && made.target().subject().name().equals(operation.cache)
                        && operation.type.equals(
                                annotate.patches().get(0).containsKey(Names.PURGE_CACHE) ? "Purge" : "Refresh"));
    }

    List<String> cacheFaults() {
        return podstall.engine.snapshot().findingsView().findings().stream()
                .filter(finding -> finding.kind().equals(ImageCacheModule.KIND))
                .map(Finding::cause)
                .toList();
    }

    Signal.OfCache signal(String cache) {
        return podstall.engine.snapshot().signals().caches().get(FledgedDouble.NAMESPACE + "/" + cache);
    }
}
