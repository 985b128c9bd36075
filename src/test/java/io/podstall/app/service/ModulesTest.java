package io.podstall.app.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.cli.Cli;
import io.podstall.cluster.executor.ClusterAccess;
import io.podstall.cluster.executor.RemediationExecutor;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.codec.Json;
import io.podstall.codec.SavedObjects;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Observer;
import io.podstall.core.engine.Setting;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.RepairSettings;
import io.podstall.core.repair.Write;
import io.podstall.features.Modules;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import io.podstall.output.publish.Address;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import io.podstall.testing.Answer;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import io.podstall.testing.Shell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModulesTest {
    private static final ModuleSet WITH_TOY =
            new ModuleSet(Stream.concat(Modules.ALL.all().stream(), Stream.of(new ToyModule()))
                    .toList());
    private static final String SETTINGS =
            "detect: {wobbleLimit: 1}\nremediate: {deleteWobbler: {mode: enforce, perHour: 1}}";
    private static final PodJson POD = PodJson.pod("toy-1").on("node-1").running();
    private static final String OBJECTS =
            POD.json() + "\n" + POD.event("Wobbled", "it leans left", 1, 1).json();

    @TempDir
    Path directory;

    private Shell run(ModuleSet modules, String settings, String command) throws IOException {
        Path objects = Files.writeString(directory.resolve("objects.json"), OBJECTS);
        Path file = Files.writeString(directory.resolve("settings.yaml"), settings);
        List<String> flags = List.of("--now", "latest", "-f", objects.toString(), "--config", file.toString());
        return Cli.run(
                modules,
                Stream.concat(Stream.of(command.split(" ")), flags.stream()).toArray(String[]::new));
    }

    private static void deliver(Consumer<Change> sink) {
        try {
            new SavedObjects(Modules.ALL.decoders(), sink).read(new ByteArrayInputStream(OBJECTS.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aNewKindShowsInCheckAndWhy() throws IOException {
        assertThat(run(WITH_TOY, SETTINGS, "check").out())
                .contains(
                        "Wobbly",
                        "LooseScrew: 1 pod wobbling",
                        "it leans left",
                        "deleteWobbler Eligible: would delete the wobbler (mode enforce)",
                        "runbooks/PodstallWobbly.md#loosescrew");
        assertThat(run(WITH_TOY, SETTINGS, "why toy-1").out()).contains("toy-1 wobbles: LooseScrew", "logs toy-1");
        assertThat(Json.parse(run(WITH_TOY, SETTINGS, "why toy-1 -o json").out())
                        .list("findings"))
                .extracting(finding -> finding.text("kind") + " " + finding.text("remedy", "action"))
                .containsExactly("Wobbly deleteWobbler");
    }

    @Test
    void itsSettingsHaveDefaultsAndAreKnownOnlyWithIt() throws IOException {
        assertThat(run(WITH_TOY, "", "check").exitCode()).isZero();
        assertThat(run(Modules.ALL, SETTINGS, "check").err()).contains("detect.wobbleLimit: unknown key");
        assertThat(run(WITH_TOY, "remediate: {deleteWobbler: {perNodePerHour: 1}}", "check")
                        .err())
                .contains("unknown key");
    }

    @Test
    void aNewKindShowsInTheApiAndTheMetrics() {
        Configuration settings = Configuration.parse("toy.yaml", SETTINGS, WITH_TOY);
        Source source = new Source() {
            @Override
            public void start(Consumer<Change> sink, Meters meters) {
                deliver(sink);
            }

            @Override
            public List<NotSyncedReason> notSynced() {
                return List.of();
            }
        };
        Address any = new Address("127.0.0.1", 0);
        try (Watchdog watchdog = Watchdog.start(
                new Watchdog.Parts("test", settings.engine(), settings.publish(), source, null, any, any, null))) {
            Finding finding = watchdog.firstFindingsView().findings().get(0);
            assertThat(finding.kind().name()).isEqualTo("Wobbly");
            assertThat(Answer.get("http://" + watchdog.apiAddress() + "/api/v1/findings?kind=Wobbly")
                            .ok()
                            .list("findings"))
                    .extracting(found -> found.text("cause") + " " + found.text("remedy", "action"))
                    .containsExactly("LooseScrew deleteWobbler");
            assertThat(Answer.get("http://" + watchdog.metricsAddress() + "/metrics")
                            .body())
                    .contains(
                            "podstall_findings{cause=\"LooseScrew\",kind=\"Wobbly\"} 1",
                            "podstall_findings_opened_total{kind=\"Wobbly\"} 1");
        }
    }

    @Test
    void aNewRepairIsPaidForAndMade() throws KubeException {
        Engine engine =
                new Engine(Configuration.parse("toy.yaml", SETTINGS, WITH_TOY).engine(), Observer.NONE);
        deliver(engine::apply);
        engine.advanceTo(Scene.at(5));
        List<Object> done = new ArrayList<>();
        ClusterAccess cluster = new ClusterAccess() {
            @Override
            public List<Resource> read(Lookup lookup) {
                return List.of(POD.decoded());
            }

            @Override
            public void write(Write write) {
                done.add(write);
            }

            @Override
            public LedgerMap.Stored readLedger() {
                return new LedgerMap.Stored("1", false, "", false);
            }

            @Override
            public void swapLedger(LedgerMap.Stored read, String text) {
                done.add(Json.parse(text).list("spends").get(0).text("action"));
            }
        };

        new RemediationExecutor(
                        cluster,
                        engine::snapshot,
                        () -> Guards.Replica.IDEAL,
                        () -> Scene.at(5),
                        (about, verdict) -> done.add(verdict.outcome()))
                .pass();

        assertThat(done)
                .containsExactly("deleteWobbler", new Write.DeletePod(POD.decoded(), null), Verdict.Outcome.DONE);
    }

    @Test
    void everyKindResourceRepairAndSettingIsDeclaredOnce() {
        assertThat(Modules.ALL.kinds()).doesNotHaveDuplicates();
        assertThat(Modules.ALL.resources()).containsOnlyKeys(ResourceKind.values());
        assertThat(Modules.ALL.collect(module -> module.repairTypes().keySet()))
                .extracting(RepairType::name)
                .doesNotHaveDuplicates();
        assertThat(Modules.ALL.collect(FeatureModule::settings))
                .extracting(Setting::path)
                .doesNotHaveDuplicates();
    }

    @Test
    void everyRepairStartsAsADryRun() {
        RepairSettings defaults = Configuration.defaults(Modules.ALL).repair();
        assertThat(Modules.ALL.collect(module -> module.repairTypes().keySet()))
                .isNotEmpty()
                .extracting(defaults::mode)
                .containsOnly(Mode.DRY_RUN);
    }
}
