package io.podstall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.Answer;
import io.podstall.testing.Daemon;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @Test
    void theJarAloneShowsRecordedFaultsAndSaysWhereToLook(@TempDir Path directory) {
        ProcessBuilder command = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-jar",
                "target/podstall.jar",
                "demo",
                "--api-address",
                "127.0.0.1:0",
                "--metrics-address",
                "127.0.0.1:0");
        try (Daemon demo = new Daemon(command, directory)) {
            assertThat(Answer.get(demo.awaitLog("(http://\\S+/incidents)")).ok().list("incidents"))
                    .extracting(incident -> incident.text("cause"))
                    .contains(
                            "HostPathInvalid",
                            "LeftTerminalPhase",
                            "ImageUserMissing",
                            "VolumeTeardown",
                            "NodeUnreachable",
                            "QuotaExceeded",
                            "InsufficientResource",
                            "Unsupported",
                            "StorageLimitExceeded",
                            "OutOfMemory",
                            "SidecarStillRunning",
                            "ReadinessLost",
                            "NamespaceContent",
                            "ExitedWithError");
            assertThat(demo.terminate()).isZero();
        }
    }
}
