package io.podstall.core.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.findings.Explanation;
import io.podstall.model.findings.Subcause;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A paste of several commands, in which only some of the trouble is present. */
class OneAnswerTest {
    private static final String OLD_EVENTS = """
            $ kubectl get events -n shop
            LAST SEEN   TYPE      REASON         OBJECT             MESSAGE
            9m          Warning   Failed         pod/web-old-a      Failed to pull image "web:0": manifest unknown
            8m          Warning   FailedCreate   replicaset/web-b   Error creating: pods "web-b-" is forbidden: exceeded quota: q
            """;
    private static final String CRASHING = "api-1 0/1 CrashLoopBackOff 9 (1m ago) 30m\n";

    private static List<String> answers(String text) {
        Explainer explainer = Configuration.defaults(Modules.ALL).explainer();
        text.lines().forEach(explainer);
        Explanation explanation = explainer.finish();
        List<String> answers = explanation.clues().stream()
                .map(clue -> Subcause.label(clue.cause(), clue.details()))
                .toList();
        return answers.isEmpty() && explanation.undecided() ? List.of("undecided") : answers;
    }

    private static String table(String command, String rows) {
        return "$ " + command + "\nNAME READY STATUS RESTARTS AGE\nweb-new-a 1/1 Running 0 5m\n" + rows;
    }

    @Test
    void whatAWholeTableShowsToBeOverIsLeftOut() {
        assertThat(answers(table("kubectl get pods -n shop", "") + OLD_EVENTS)).isEmpty();
        assertThat(answers(OLD_EVENTS + table("kubectl get pods -n shop", CRASHING)))
                .containsExactly("Unknown");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "kubectl get pods -n other",
                "kubectl get pods -n shop -l app=web",
                "kubectl get pods -n shop | grep new"
            })
    void aTableOfOnlySomePodsPassesNothingAsFine(String command) {
        assertThat(answers(table(command, "") + OLD_EVENTS)).contains("ImageNotFound");
    }

    @Test
    void aPodThatIsNewerThanTheTableIsPresent() {
        assertThat(answers(table("kubectl get pods", "")
                        + "5s Warning Failed pod/job-a Failed to pull image \"a\": manifest unknown"))
                .containsExactly("ImageNotFound");
    }

    @Test
    void aLostNodeComesFirstAndStandsForItsPods() {
        assertThat(answers(CRASHING + """
                Name: web-1
                Namespace: shop
                Node: node-1/10.0.0.1
                Status: Running
                Conditions:
                  Ready False

                Name: node-1
                Roles: <none>
                Conditions:
                  Ready Unknown Mon, 05 Jan 2026 10:00:00 +0000 Mon, 05 Jan 2026 10:01:00 +0000 NodeStatusUnknown Kubelet stopped posting node status.
                """)).containsExactly("NodeUnreachable", "Unknown");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    kubectl logs api-1   | ExitedWithError/ConnectionRefused
    kubectl logs other-1 | Unknown
    """)
    void aLogExplainsItsOwnPod(String command, String answer) {
        assertThat(answers(CRASHING + "$ " + command + "\nERROR dial tcp 10.0.0.1:5432: connection refused\n"))
                .containsExactly(answer);
    }

    @Test
    void aLogAloneMustShowThatItsProgramEnded() {
        assertThat(answers("2026-01-05T10:00:00Z FATAL open /etc/app.conf: no such file or directory"))
                .containsExactly("ExitedWithError/FileMissing");
        assertThat(answers("2026-01-05T10:00:00Z ERROR open /etc/app.conf: no such file or directory"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
exceeded quota: q, requested: limits.memory=2Gi,requests.memory=1Gi, used: limits.memory=3Gi,requests.memory=3Gi, limited: limits.memory=4Gi,requests.memory=3Gi | memory
exceeded quota: q, requested: count/pods=1, used: count/pods=9, limited: count/pods=9 | pods
failed quota: q: must specify requests.cpu for: main | cpu
""")
    void aQuotaIsNamedByItsResource(String refusal, String resource) {
        assertThat(answers("Error creating: pods \"web-\" is forbidden: " + refusal))
                .containsExactly("QuotaExceeded/" + resource);
    }

    @Test
    void aLimitThatIsTooLowToStartIsOutOfMemory() {
        assertThat(
                        answers(
                                "Warning FailedCreatePodSandBox 4s kubelet Failed to create pod sandbox: runc create failed: container init was OOM-killed (memory limit too low?)"))
                .containsExactly("OutOfMemory");
    }
}
