package io.podstall.cluster.kube;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Waiting.eventually;
import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.cluster.kube.FaultyProxy.Treatment;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Kubeconfigs;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.PodJson;
import io.podstall.testing.Podstall;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One podstall, enforcing, meets each fault in turn while the cluster changes. */
@Needs(Need.CONTROL_PLANE)
class FaultsIT {
    private static final String ENFORCE =
            "{detect: {stuckTerminatingAfter: 1s}, remediate: {forceDeletePod: {mode: enforce, after: 1s, perNodePerHour: 30}}}";
    private static final String[] GRANTS = {
        "get,list,watch,delete pods", "get,list,watch events,nodes,namespaces", "get,create,patch configmaps"
    };

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    @AutoClose
    private static final FaultyProxy PROXY = new FaultyProxy(CLUSTER);

    @AutoClose
    private static Podstall watch;

    private static String account = "first";
    private static int round;

    @BeforeAll
    static void start() {
        CLUSTER.plant(Manifest.node("node-1", "True", T0));
        IntStream.range(0, 6).forEach(i -> CLUSTER.plant(pod("healthy-" + i).running()));
        stick(pod("stateful-0").ownedBy("StatefulSet", "db"));
        Path config = CLUSTER.write(
                "proxied.kubeconfig",
                Kubeconfigs.json(
                        Map.of("server", "http://127.0.0.1:" + PROXY.port),
                        Map.of("tokenFile", CLUSTER.write("token-file", CLUSTER.account(account, GRANTS)))));
        watch = Podstall.start(CLUSTER, ENFORCE, "watch", "--kubeconfig", config.toString())
                .ready();
    }

    private static PodJson pod(String name) {
        return PodJson.spec(name).in("default").on("node-1").ownedBy("ReplicaSet", "web");
    }

    private static PodJson stick(PodJson pod) {
        return CLUSTER.stick(pod.exited(0, 1));
    }

    /** One finding goes, another comes, one pod calls for a repair and one for none. */
    private static void changeCluster() {
        CLUSTER.delete(pod("stateful-" + round++), 0);
        stick(pod("stateful-" + round).ownedBy("StatefulSet", "db"));
        stick(pod("stateless-" + round));
        PodJson healthy = pod("healthy-in-" + round).running();
        CLUSTER.create(healthy.with("metadata.uid", CLUSTER.plant(healthy).text("metadata", "uid"))
                .event("Started", "Started container", 1, 1));
    }

    private static void treatPodWatches(Treatment treatment) {
        PROXY.treatment = request -> request.matches("/api/v1/pods\\?.*watch=true.*") ? treatment : Treatment.PASS;
        PROXY.disconnect();
    }

    private static void awaitBlind(String reason) {
        eventually(() -> assertThat(watch.probe("/readyz").body()).contains(reason));
    }

    @AfterEach
    void itAgreesWithAFreshCheckAndHasMadeNoWrongWrite() {
        PROXY.treatment = request -> Treatment.PASS;
        Map<String, String> expected = Map.of("stateful-" + round, "VolumeTeardown");
        eventually(() -> assertThat(Podstall.causes(watch.findings(""))).isEqualTo(expected));
        until(() -> !CLUSTER.has(pod("stateless-" + round)));

        assertThat(Podstall.causes(Json.parse(Podstall.run(CLUSTER, ENFORCE, "check", "-A", "-o", "json")
                                .out())
                        .list("findings")))
                .isEqualTo(expected);
        assertThat(CLUSTER.get("/api/v1/pods").list("items")).hasSize(6 + round + 1);
        assertThat(watch.ready().findings("resolved=true"))
                .noneMatch(finding -> finding.text("subject", "name").startsWith("healthy"));
        assertThat(watch.metric("podstall_internal_errors_total")).isZero();
    }

    @Test
    void theApiServerIsKilledAndRestarted() {
        changeCluster();
        CLUSTER.script("apiserver", "stop").ok();
        awaitBlind("cannot");
        CLUSTER.script("apiserver", "start").ok();
    }

    @Test
    void etcdIsCompactedDuringAnOutage() {
        String lists = "podstall_watch_lists_total{resource=\"events\"}";
        double before = watch.metric(lists);
        PROXY.treatment = request -> Treatment.DROP;
        PROXY.disconnect();
        changeCluster();
        String revision = CLUSTER.get("/api/v1/events").text("metadata", "resourceVersion");
        CLUSTER.http("POST", CLUSTER.read("etcd.url") + "/v3/kv/compaction", "{\"revision\":" + revision + "}")
                .ok();
        PROXY.treatment = request -> Treatment.PASS;
        until(() -> watch.metric(lists) > before);
    }

    @Test
    void aContinueTokenExpiresInTheMiddleOfAList() {
        AtomicInteger expired = new AtomicInteger();
        PROXY.treatment = request -> request.startsWith("/api/v1/pods?")
                        && (request.contains("watch=true")
                                || (request.contains("continue=") && expired.incrementAndGet() > 0))
                ? Treatment.GONE
                : Treatment.PASS;
        PROXY.disconnect();
        changeCluster();
        until(() -> expired.get() >= 2);
        assertThat(watch.probe("/readyz").code()).isEqualTo(503);
    }

    @ParameterizedTest
    @CsvSource({"CUT,cannot watch pods", "SILENT,went silent", "BUSY,429", "BROKEN,500"})
    void theStreamFails(Treatment treatment, String reason) {
        int logged = watch.log().length();
        treatPodWatches(treatment);
        changeCluster();
        eventually(() -> assertThat(watch.log().substring(logged)).contains(reason));
    }

    @Test
    void theServerAnswersJson() {
        String updates = "podstall_watch_updates_total{resource=\"pods\"}";
        treatPodWatches(Treatment.JSON);
        double before = watch.metric(updates);
        changeCluster();
        until(() -> watch.metric(updates) >= before + 9);
    }

    @Test
    void theTokenIsRotated() {
        CLUSTER.delete(new Manifest("v1", "ServiceAccount", account).in("default"), 0);
        changeCluster();
        eventually(() -> {
            PROXY.disconnect();
            assertThat(watch.log()).contains("(401)");
        });
        account = "second";
        CLUSTER.write("token-file", CLUSTER.account(account, GRANTS));
    }

    @Test
    void aPermissionIsRevokedAndRestored() {
        Tree binding = CLUSTER.get(ControlPlane.binding(account));
        CLUSTER.delete(ControlPlane.binding(account), 0);
        PROXY.disconnect();
        awaitBlind("no permission to watch pods");
        changeCluster();
        CLUSTER.create(ControlPlane.binding(account)
                .with("roleRef", binding.get("roleRef"))
                .with("subjects", binding.get("subjects")));
    }

    @Test
    @Needs(Need.FAKETIME)
    void aClockTenMinutesAheadRaisesNoFindingAndMakesNoRepair() {
        PROXY.treatment = request -> Treatment.DROP;
        PROXY.disconnect();
        changeCluster();
        PodJson withinGrace = pod("within-grace");
        CLUSTER.create(withinGrace);
        CLUSTER.delete(withinGrace, 300);
        try (Podstall ahead =
                Podstall.startWithClockAhead(CLUSTER, ENFORCE, "+10m", "watch").ready()) {
            until(() -> !ahead.actions("reason=ClockSkew").isEmpty());

            assertThat(ahead.metric("podstall_clock_skew_seconds")).isBetween(-603.0, -597.0);
            assertThat(ahead.findings("name=within-grace&resolved=true")).isEmpty();
            assertThat(CLUSTER.has(pod("stateless-" + round))).isTrue();
        } finally {
            CLUSTER.delete(withinGrace, 0);
        }
    }
}
