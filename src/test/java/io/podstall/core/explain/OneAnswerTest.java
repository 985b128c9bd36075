package io.podstall.core.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.findings.Explanation;
import io.podstall.model.findings.Subcause;
import java.util.List;
import java.util.stream.Stream;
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

    private static final String DESCRIBED = """
            Name: api-1
            Namespace: shop
            Containers:
              app:
                Image: api:1
                State: Waiting
                  Reason: CrashLoopBackOff
                Last State: Terminated
                  Reason: Error
                  Exit Code: 1
                Restart Count: 9
                Environment:
                  DB_PASSWORD: sunshine
                Mounts: <none>
            """;

    private static Explanation explain(String text) {
        Explainer explainer = Configuration.defaults(Modules.ALL).explainer();
        text.lines().forEach(explainer);
        return explainer.finish();
    }

    private static List<String> answers(String text) {
        Explanation explanation = explain(text);
        List<String> answers = explanation.clues().stream()
                .map(clue -> Subcause.label(clue.cause(), clue.details()))
                .toList();
        return answers.isEmpty() && explanation.undecided() ? List.of("undecided") : answers;
    }

    private static String table(String command, String rows) {
        return "$ " + command + "\nNAME READY STATUS RESTARTS AGE\nweb-5d8c7-x2k8p 1/1 Running 0 5m\n" + rows;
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
    kubectl logs sts/api | ExitedWithError/ConnectionRefused
    kubectl logs sts/web | Unknown
    """)
    void aLogExplainsItsOwnPod(String command, String answer) {
        assertThat(answers(CRASHING + "$ " + command + "\nERROR dial tcp 10.0.0.1:5432: connection refused\n"))
                .containsExactly(answer);
    }

    @ParameterizedTest
    @CsvSource({"app,ExitedWithError/ConnectionRefused", "proxy,ExitedWithError"})
    void aLogExplainsItsOwnContainer(String container, String answer) {
        assertThat(answers(DESCRIBED + "$ kubectl logs api-1 -c " + container + "\nERROR connection refused"))
                .containsExactly(answer);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "error: You must be logged in to the server (Unauthorized)",
                "Error from server: Get \"https://10.0.0.1:10250/containerLogs/a/api-1/app\": connection refused",
                "Error from server (Forbidden): pods \"api-1\" is forbidden: User \"a\" cannot get resource \"pods/log\""
            })
    void whatKubectlSaysInPlaceOfALogIsNone(String error) {
        assertThat(answers(CRASHING + "$ kubectl logs api-1 -p\n" + error)).containsExactly("Unknown");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "E0105 10:00:01.000000 812 pod_workers.go:1324] \"Error syncing pod\" err=\"open /a: no such file or directory\" pod=\"shop/db-0\"",
                "E0105 10:00:01.000000 812 pod_workers.go:1324] \"Error syncing pod\" err=\"EOF\" pod=\"shop/db-0\"\n"
                        + "E0105 10:00:02.000000 812 summary.go:48] \"Failed to get stats\" err=\"no such file or directory\"",
                "Jan 05 10:00:01 node-1 kubelet[812]: error: open /a: no such file or directory"
            })
    void aKubeletsLogIsNotThatOfTheProgramBesideIt(String log) {
        assertThat(answers(CRASHING + log)).contains("Unknown").noneMatch(answer -> answer.contains("FileMissing"));
        assertThat(explain(CRASHING + log).toString()).doesNotContain("its log says");
    }

    @Test
    void anErrorOfAnotherPodIsNoEvidenceOfThisOnesCrash() {
        String error = "E0105 10:00:01.000000 812 worker.go:1] \"Failed to frob the container\" pod=\"shop/%s\"";

        assertThat(explain(CRASHING + error.formatted("api-1")).toString()).contains("also has this error");
        assertThat(explain(CRASHING + error.formatted("db-0")).toString()).doesNotContain("also has this error");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"$ journalctl -u kubelet\nE0105 10:00:01.000000 812 a.go:1] ", "Jan 05 10:00:01 n kubelet[812]: "
            })
    void aJournalEndsTheLogBeforeIt(String start) {
        String log = "$ kubectl logs api-1\nError: connection refused\n";

        assertThat(answers(CRASHING + log + start + "error: open /a: no such file or directory"))
                .containsExactly("ExitedWithError/ConnectionRefused");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$ kubectl logs api-1\nE0105 10:00:01.000000 1 main.go:9] pod=\"shop/db-0\" open /a: no such file or directory",
                "F0105 10:00:01.000000 1 main.go:9] open /var/lib/kubelet/a: no such file or directory",
                "I0105 10:00:00.000000 1 main.go:8] \"Synced\" pod=\"shop/db-0\"\nF0105 10:00:01.000000 1 main.go:9] open /a: no such file or directory"
            })
    void aProgramMayLogMuchAsAKubeletDoes(String log) {
        assertThat(answers(CRASHING + log)).containsExactly("ExitedWithError/FileMissing");
    }

    @Test
    void aSecretThatDescribeShowsIsNotRepeated() {
        assertThat(explain(DESCRIBED + "$ kubectl logs api-1\nError: no login with sunshine")
                        .toString())
                .contains("no login with ***")
                .doesNotContain("sunshine");
    }

    @Test
    void aProgramsWordsAreMaskedWhereverTheyAreQuoted() {
        String words = "FATAL bad JWT_KEY=hunter";
        Stream.of(words, DESCRIBED.replace("Exit Code", "Message: " + words + "\nExit Code"))
                .forEach(text -> assertThat(explain(text).toString())
                        .contains("JWT_KEY=***")
                        .doesNotContain("hunter"));
    }

    @Test
    void aServerThatRefusesOneClientHasNotCrashed() {
        String refusal = "2026-01-05 10:00:00 UTC [55] FATAL:  password authentication failed for user \"a\"\n";
        assertThat(answers(refusal + "2026-01-05 10:01:00 UTC [27] LOG:  checkpoint starting"))
                .containsExactly("undecided");
        assertThat(answers(table("kubectl get pods", refusal))).containsExactly("undecided");
    }

    @ParameterizedTest
    @ValueSource(strings = {"...\n", "$ kubectl config use-context other\n"})
    void aTableThatMayLackThePodPassesNothingAsFine(String after) {
        assertThat(answers(table("kubectl get pods -n shop", after) + OLD_EVENTS))
                .contains("ImageNotFound");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
9m Warning FailedCreate replicaset/api-6d5c7 Error creating: pods "api-" is forbidden: exceeded quota: q | QuotaExceeded
25m Warning BackoffLimitExceeded job/migrate Job has reached the specified backoff limit                | Unknown
""")
    void thePodsOfOtherWorkloadsEndNoTrouble(String event, String answer) {
        assertThat(answers(table("kubectl get pods", "api-gateway-5d8c7-x2k8p 1/1 Running 0 3m\n") + event))
                .containsExactly(answer);
    }

    @Test
    void oneDescribedNodeDoesNotSpeakForTheRest() {
        assertThat(answers("""
                Name: node-1
                Roles: <none>
                Taints: gpu=yes:NoSchedule
                Conditions:
                  Ready True

                5s Warning FailedScheduling pod/web-1 0/6 nodes are available: 1 node(s) had untolerated taint {gpu: yes}, 5 node(s) had untolerated taint {node.kubernetes.io/unreachable: }.
                """)).containsExactly("TaintNotTolerated/NodesNotReady");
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
