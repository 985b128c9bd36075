package io.podstall.app.service;

import static io.podstall.testing.Waiting.until;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Observer;
import io.podstall.features.Modules;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Change;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.Readiness;
import io.podstall.testing.FakeSource;
import io.podstall.testing.PodJson;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EngineVerticleTest {
    private final Vertx vertx = Vertx.vertx();
    private final FakeSource source = new FakeSource();

    /** The connection breaks during the first step of a snapshot with findings, and that step uses up its turn. */
    private final FeatureModule slowStep = new FeatureModule() {
        @Override
        public List<Kind> kinds() {
            return List.of();
        }

        @Override
        public void install(ModuleContext context) {
            context.addLink(open -> {
                if (!open.isEmpty()) {
                    source.fail("the watch broke");
                    long turnEnds = System.nanoTime() + EngineVerticle.SLICE.toNanos();
                    until(() -> System.nanoTime() - turnEnds > 0);
                }
                return open;
            });
        }
    };

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void aSnapshotThatTakesSeveralTurnsIsNotCalledCurrentIfTheWatchBrokeMeanwhile() throws Exception {
        ModuleSet modules = new ModuleSet(
                Stream.concat(Modules.ALL.all().stream(), Stream.of(slowStep)).toList());
        Engine engine = new Engine(Configuration.parse("test.yaml", "", modules).engine(), Observer.NONE);
        EngineVerticle verticle = new EngineVerticle(InstantSource.system(), engine, source, new Meters("test"));
        CompletableFuture<Readiness> withFirstFinding = new CompletableFuture<>();
        verticle.onPublished(() -> {
            if (!verticle.published().findingsView().findings().isEmpty()) {
                withFirstFinding.complete(verticle.readiness());
            }
        });
        vertx.deployVerticle(verticle).await();
        until(() -> verticle.readiness().isReady());

        source.accept(new Change.Put(
                PodJson.pod("stuck").on("node-1").exited(0, 1).dueToGoAt(0, 30).decoded()));

        assertThat(withFirstFinding.get(100, SECONDS).notSynced()).containsExactly("the watch broke");
    }
}
