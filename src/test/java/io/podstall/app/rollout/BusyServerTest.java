package io.podstall.app.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.cli.Cli;
import io.podstall.testing.FakeApiServer;
import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BusyServerTest {
    @AutoClose
    private final FakeApiServer server = new FakeApiServer();

    @Test
    void waitGoesOnAskingAServerThatIsTooBusyForItsFirstRequests(@TempDir Path directory) throws IOException {
        server.put(PodJson.pod("once").neverRestarts().exited(0, 5));
        AtomicInteger refusals = new AtomicInteger(5);
        server.fault = request -> refusals.getAndDecrement() > 0 ? 503 : 0;

        Shell result = Cli.run(
                "wait",
                "pod/once",
                "-n",
                "shop",
                "--kubeconfig",
                server.kubeconfig(directory).toString());

        assertThat(result.ok()).contains("has succeeded");
    }
}
