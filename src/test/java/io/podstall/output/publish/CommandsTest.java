package io.podstall.output.publish;

import static io.podstall.testing.Scene.T0;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.start.StartModule;
import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Subject;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommandsTest {
    private static Finding about(String kind, String name, NextCommand next) {
        Subject subject = new Subject(kind, "shop", name, "u1");
        return Finding.of(
                        StartModule.KIND,
                        new Cause.Named("Unknown", ""),
                        subject,
                        "node-1",
                        T0,
                        List.of(),
                        Map.of(),
                        Suspects.NODE)
                .with(next);
    }

    @Test
    void namesAreQuotedForAShell() {
        assertThat(Commands.of(about("Pod", "a $(b)", NextCommand.DESCRIBE_POD)))
                .containsExactly("podstall why 'a $(b)' -n shop", "kubectl -n shop describe pod 'a $(b)'");
    }

    @Test
    void aWorkloadsCommandNamesItsNewestPodOrIsLeftOut() {
        Finding workload = about("Deployment", "web", NextCommand.DESCRIBE_POD);

        assertThat(Commands.of(workload)).isEmpty();
        assertThat(Commands.of(workload.with(new AboutPods(List.of(new Subject("Pod", "shop", "web-1", "u2"))))))
                .containsExactly("kubectl -n shop describe pod web-1");
    }

    @Test
    void noCommandSearchesANodeForAUidThatItDoesNotKnow() {
        assertThat(Commands.of(about("Pod", "web", NextCommand.KUBELET_LOG)))
                .anyMatch(line -> line.contains("grep u1"));
        assertThat(Commands.of(about("Pod", "etcd-node-1", NextCommand.KUBELET_LOG)))
                .containsExactly("podstall why etcd-node-1 -n shop");
    }
}
