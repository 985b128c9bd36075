package io.podstall.deploy;

import static io.podstall.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Alertmanager;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import io.podstall.testing.Tools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Needs(Need.ALERTMANAGER)
class AlertmanagerIT {
    private static String amtool(String arguments) {
        return Shell.run(Stream.concat(Stream.of(Tools.require("amtool")), Stream.of(arguments.split(" +")))
                        .toArray(String[]::new))
                .ok();
    }

    @Test
    void theExampleIsValid() {
        assertThat(amtool("check-config " + Shipped.ALERTMANAGER)).contains("SUCCESS");
    }

    @ParameterizedTest
    @CsvSource({
        "audience=platform,                          platform",
        "alertname=PodstallBlind,                    platform",
        "audience=team namespace=shop-eu,            shop",
        "audience=team namespace=shop team=payments, payments",
        "audience=team namespace=shopping,           platform",
        "audience=team namespace=shop severity=info, nobody"
    })
    void anAlertHasOneReceiver(String labels, String receiver) {
        assertThat(amtool("config routes test --config.file " + Shipped.ALERTMANAGER + " " + labels))
                .isEqualTo(receiver);
    }

    @Test
    void anAlertInhibitsOnlyWhatItExplains(@TempDir Path directory) throws IOException {
        List<String> heard = List.of(
                "PodstallStartFailure cluster=a cause=NetworkPluginFailed blame_kind=Cluster",
                "PodstallStartFailure cluster=b cause=NetworkPluginFailed blame_kind=Node",
                "PodstallStartFailure cluster=a cause=NodeDiskFull blame_kind=Node",
                "PodstallStartFailure cluster=a cause=Unknown blame_kind=Cluster",
                "PodstallStartFailure cluster=a cause=Unknown blame_kind=Node",
                "PodstallStartFailure cluster=a cause=RegistryUnreachable blame_kind=Registry",
                "PodstallStartFailure cluster=a cause=RegistryUnreachable blame_kind=Image",
                "PodstallStartFailure cluster=a cause=NetworkPluginFailed blame_kind=NodeGroup",
                "PodstallCrashLoop cause=OutOfMemory audience=team blame=web impact=down",
                "PodstallCrashLoop cause=OutOfMemory audience=team blame=web impact=degraded workload=web team=other",
                "PodstallCrashLoop cause=OutOfMemory audience=team blame=api impact=degraded workload=api",
                "PodstallBlind cluster=a",
                "PodstallAgentStale cluster=b");
        List<String> inhibited = List.of(
                "PodstallStartFailure cluster=a cause=NetworkPluginFailed blame_kind=Node",
                "PodstallCrashLoop cause=OutOfMemory audience=team blame=web impact=degraded",
                "PodstallCrashLoop cause=OutOfMemory audience=team blame=web impact=down workload=web",
                "PodstallAgentStale cluster=a");

        try (Alertmanager alertmanager = new Alertmanager(directory)) {
            String alert = "--alertmanager.url=http://" + alertmanager.address() + " alert ";
            heard.forEach(labels -> amtool(alert + "add " + labels + " expected=heard"));
            inhibited.forEach(labels -> amtool(alert + "add " + labels + " expected=inhibited"));

            eventually(() -> assertThat(amtool(alert + "query --inhibited -o extended")
                            .lines()
                            .skip(1))
                    .hasSameSizeAs(inhibited)
                    .allMatch(line -> line.contains("expected=\"inhibited\"")));
        }
    }
}
