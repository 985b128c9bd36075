package io.podstall.cluster.kube;

import static io.podstall.testing.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.Modules;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.FakeApiServer;
import io.podstall.testing.PodJson;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreProbeTest {
    @AutoClose
    private final FakeApiServer cluster = new FakeApiServer();

    private final AtomicInteger probes = new AtomicInteger();
    private volatile int answer;
    private long second;
    private int resumptions;

    @AutoClose
    private Reflector pods;

    private StoreProbe probe;

    @BeforeEach
    void watch(@TempDir Path directory) throws IOException {
        cluster.fault = request -> request.contains("podstall-probe") && probes.incrementAndGet() > 0 ? answer : 0;
        Connection connection = Connection.to(cluster.kubeconfig(directory), null, Modules.ALL.decoders());
        pods = new Reflector(connection, Query.of(ResourceKind.POD, null), change -> {});
        pods.start();
        until(pods::isSynced);
        probe = new StoreProbe(connection, null, pods, () -> resumptions++, () -> TimeUnit.SECONDS.toNanos(second));
    }

    private void run(long seconds) {
        for (long end = second + seconds; second < end; second++) {
            probe.step();
        }
    }

    @Test
    void aServerThatKeepsItsWatchesOpenWithoutEtcdIsNotSynced() {
        run(60);
        assertThat(probe.notSynced()).isNull();

        answer = 504;
        run(StoreProbe.LIMIT.toSeconds());
        assertThat(probe.notSynced()).contains("etcd", "504");
        assertThat(resumptions).as("on a new connection").isEqualTo(1);

        answer = 0;
        run(1);
        assertThat(probe.notSynced()).isNull();
        assertThat(resumptions).as("and again, to catch up").isEqualTo(2);
    }

    @Test
    void changesAreProofEnoughAndCostNoRequest() {
        answer = 429;
        for (int i = 1; i <= 10; i++) {
            cluster.put(PodJson.pod("web"));
            long expected = i;
            until(() -> pods.updates() == expected);
            run(3);
        }
        assertThat(probe.notSynced()).isNull();
        assertThat(probes).hasValue(0);
    }
}
