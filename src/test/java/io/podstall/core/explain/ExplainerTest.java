package io.podstall.core.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.podstall.app.config.Configuration;
import io.podstall.core.detect.Catalogue;
import io.podstall.features.Modules;
import io.podstall.features.volumes.Orphans;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Explanation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainerTest {
    static final String DESCRIBED = """
            Name:             web-1
            Namespace:        shop
            Annotations:      note: connection refused, no space left on device
            Status:           Pending
            Init Containers:
              setup:
                Image:          setup:1
                State:          Terminated
                  Reason:       Completed
                  Exit Code:    0
                Ready:          True
            Containers:
              app:
                Image:          registry.example/app:2
                State:          Waiting
                  Reason:       ImagePullBackOff
                Ready:          False
            Volumes:
              settings:
                Name:      settings
            Events:
              Type     Reason       Age                From     Message
              ----     ------       ----               ----     -------
              Warning  FailedMount  9m (x4 over 10m)   kubelet  MountVolume.SetUp failed for volume "key" : secret "key" not found
              Normal   Pulled       8m                 kubelet  spec.initContainers{setup}: Container image "setup:1" already present on machine
              Warning  Failed       2m (x5 over 8m)    kubelet  spec.containers{app}: Failed to pull image "registry.example/app:2": failed to do request: tls: failed to verify certificate: x509: certificate signed by unknown authority
              Warning  StartFailure 1m                 podstall ImageNotFound: manifest unknown
              Normal   BackOff      3s (x20 over 8m)   kubelet  spec.containers{app}: Back-off pulling image "registry.example/app:2"
            """;
    static final String LISTED = """
            NAMESPACE   LAST SEEN   TYPE      REASON        OBJECT           MESSAGE
            shop        5m          Warning   FailedMount   pod/late         MountVolume.SetUp failed for volume "a" : secret "a" not found
            shop        4m          Normal    Pulling       pod/late         Pulling image "a:1"
            shop        3m          Warning   Failed        pod/two          Failed to pull image "b:1": manifest unknown
            shop        3m          Normal    Pulled        pod/two          Container image "sidecar:1" already present on machine
            shop        3m          Normal    Started       pod/two          Started container sidecar
            shop        2m          Warning   Failed        pod/healed       Failed to pull image "c:1": 429 Too Many Requests
            shop        1m          Normal    Pulled        pod/healed       Successfully pulled image "c:1" in 2s
            shop        1m          Warning   Failed        deployment/web   Failed to pull image "d:1": manifest unknown
            """;
    private static final String UID = "0b0e6f1c-2222-4000-8000-00000000000a";
    static final String LOG = """
            Jan 05 10:00:01 node-1 kubelet[812]: I0105 10:00:01.000001     812 reconciler.go:1] "MountVolume.SetUp succeeded for volume \\"a\\"" pod="shop/fine"
            Jan 05 10:00:02 node-1 kubelet[812]: E0105 10:00:02.000001     812 reflector.go:1] failed to list *v1.Node: dial tcp 10.0.0.1:443: i/o timeout
            E0105 10:00:03.000001     812 nestedpendingoperations.go:1] Error: UnmountVolume.TearDown failed for volume "data" pod "UID" (UID: "UID") : device or resource busy
            E0105 10:00:04.000001     812 nestedpendingoperations.go:1] Error: UnmountVolume.TearDown failed for volume "data" pod "UID" (UID: "UID") : device or resource busy
            E0105 10:00:05.000001     812 kubelet_pods.go:1] "Pod attempted illegal phase transition" pod="batch/job-1" originalStatusPhase="Failed" apiStatusPhase="Succeeded"
            E0105 10:00:06.000001     812 kubelet_pods.go:1] Pod attempted illegal phase transition from Succeeded to Pending: &{Pending}
            E0105 10:00:07.000001     812 pod_workers.go:1] "Error syncing pod, skipping" err="failed to \\"StartContainer\\" for \\"a\\" with CreateContainerError: \\"no users found\\"" pod="shop/web"
            """.replace("\"UID\"", '"' + UID + '"');

    private static final Catalogue CATALOGUE =
            Configuration.defaults(Modules.ALL).catalogue();

    private static Explanation explain(String text) {
        Explainer explainer = Modules.ALL.explainer(CATALOGUE);
        text.lines().forEach(explainer);
        return explainer.finish();
    }

    private static List<String> causes(String text) {
        return explain(text).clues().stream().map(Explanation.Clue::cause).toList();
    }

    private static String cutAt(String text, int width) {
        return text.replaceAll("(?m)(.{" + width + "})(?=.)", "$1\n");
    }

    private static String wrappedAt(String text, int width) {
        return text.replaceAll("(?m)(?=.{" + (width + 1) + "})(.{1," + width + "}) ", "$1\n");
    }

    @Test
    void describeOutputGivesTheStageThatStillFailsHoweverItWasPasted() {
        List<String> forms = new ArrayList<>(List.of(
                DESCRIBED,
                DESCRIBED.replaceAll("(?m)^ +", ""),
                DESCRIBED.replaceAll(" +", " "),
                DESCRIBED.replaceAll("(?m)^", "> "),
                DESCRIBED.replaceAll("spec\\.\\S+ ", ""),
                DESCRIBED.substring(DESCRIBED.indexOf("Events:")),
                "It broke:\n```\n$ kubectl describe pod web-1\n" + DESCRIBED + "```\nAny ideas?"));
        IntStream.rangeClosed(72, 140)
                .forEach(width -> forms.addAll(List.of(cutAt(DESCRIBED, width), wrappedAt(DESCRIBED, width))));

        assertThat(forms).allSatisfy(form -> assertThat(causes(form)).containsExactly("RegistryTlsFailed"));
        assertThat(explain(DESCRIBED).clues().get(0).subject().qualifiedName()).isEqualTo("shop/web-1");
    }

    @Test
    void aListingIsJudgedPodByPodAndProgressVoidsOnlyItsOwnFailures() {
        assertThat(explain(LISTED).clues())
                .extracting(clue -> clue.subject().name(), Explanation.Clue::cause)
                .containsExactly(tuple("two", "ImageNotFound"));
    }

    @Test
    void aLogGivesItsFaultsWithRepeatsFoldedAndNothingForItsOtherErrors() {
        assertThat(explain(LOG).clues())
                .extracting(
                        Explanation.Clue::cause,
                        Explanation.Clue::count,
                        clue -> clue.subject().name() + clue.subject().uid())
                .containsExactly(
                        tuple("VolumeTeardown", 2, UID), tuple("TerminalPhaseFlipped", 1, "job-1"),
                        tuple("LeftTerminalPhase", 1, ""), tuple("ImageUserMissing", 1, "web"));
    }

    @ParameterizedTest
    @CsvFileSource(
            resources = "/io/podstall/core/detect/reported-messages.tsv",
            delimiter = '\t',
            quoteCharacter = '\0')
    void aReportedMessageGivesItsCauseBareAndInARow(String cause, String reason, String message) {
        assertThat(causes(message)).containsExactly(cause);
        assertThat(causes(
                        reason.endsWith("Error")
                                ? "State: Waiting\nReason: " + reason + "\nMessage: " + message
                                : "Warning " + reason + " 5s kubelet " + message))
                .containsExactly(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Unknown      | Orphaned pod "UID" found, but error <nil> occured during reading volume dir from disk
            Unknown      | Orphaned pod "UID" found, but volume paths are still present on disk : There were a total of 3 errors similar to this.
            Unknown      | Orphaned pod "UID" found, but volume subpaths are still present on disk
            StillMounted | Orphaned pod "UID" found, but volumes are not cleaned up
            HoldsData    | "There were many similar errors." err="orphaned pod \\"UID\\" found, but failed to rmdir() volume at path /p: directory not empty" numErrs=2
            StillMounted | err="orphaned pod \\"UID\\" found, but failed to remove subpath at path /p: device or resource busy"
            Unknown      | err="orphaned pod \\"UID\\" found, but error not a directory occurred when trying to remove the volumes dir"
            Unknown      | err="orphaned pod \\"UID\\" found, but error occurred when trying to remove subdir \\"/p\\": operation not permitted"
            StillMounted | "Orphaned pod found, but volumes are not cleaned up" podUID=UID
            Unknown      | "Orphaned pod found, but failed to remove volumes subdir" podUID="UID"
            Unknown      | "Failed to remove orphaned pod dir" err="directory not empty" podUID="UID"
            """)
    void everySpellingOfAnOrphanGivesItsUid(String cause, String line) {
        String logged = line.replace("podUID", "podU_D").replace("UID", UID).replace("podU_D", "podUID");

        assertThat(explain("E0105 10:00:00.000001 1 kubelet_volumes.go:1] " + logged)
                        .clues())
                .extracting(
                        Explanation.Clue::kind,
                        Explanation.Clue::cause,
                        clue -> clue.subject().uid())
                .containsExactly(tuple(Orphans.KIND, cause, UID));
    }

    @Test
    void aCleanUpIsRoutineUnlessItNeverEnds() {
        String line = "I0105 10:00:00.000001 1 kubelet_volumes.go:1] \"Cleaned up orphaned pod volumes dir\" podUID=\""
                + UID + "\"\n";

        assertThat(causes(line)).isEmpty();
        assertThat(explain(line).notes().get(0)).contains(UID);
        assertThat(causes(line.repeat(3))).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "Terminating (lasts 3h),        30s, Terminated, '',                                           VolumeTeardown",
        "Failed,                        ,    Terminated, Normal Killing 3h kubelet Stopping container app, VolumeTeardown",
        "Terminating (lasts 3h),        0s,  Terminated, '',                                           Finalizer",
        "Terminating (lasts 3h),        30s, Running,    Warning NodeNotReady 3h node-controller Node is not ready, NodeUnreachable",
        "Terminating (lasts 3h),        30s, Running,    '',                                           Unknown",
        "Terminating (lasts <invalid>), 30s, Running,    '',",
        "Failed,                        ,    Terminated, '',",
        "Running,                       ,    Running,    Warning Failed 3h kubelet Failed to pull image: manifest unknown,"
    })
    void describeOutputShowsWhatHoldsATerminatingPod(
            String status, String grace, String state, String event, String cause) {
        String text = "Name: web\nNamespace: shop\nStatus: " + status
                + (grace == null ? "" : "\nTermination Grace Period: " + grace)
                + "\nContainers:\n app:\n  Image: a\n  State: " + state + "\nEvents:\n" + event;

        assertThat(causes(text)).isEqualTo(Stream.ofNullable(cause).toList());
    }

    @Test
    void whereTheTextCannotDecideItSaysWhatToCollect() {
        Explanation waiting =
                explain("Name: web\nNamespace: shop\nState: Waiting\nReason: ContainerCreating\nEvents: <none>");

        assertThat(Evidence.lines(waiting.clues().get(0).evidence()))
                .anyMatch(line -> line.contains("does not say for how long"));
        assertThat(waiting.notes().get(0)).contains("Collect: kubectl get events");
        assertThat(causes("starting up\n\ndb: dial tcp 10.0.0.9:5432: connection refused"))
                .isEmpty();
        assertThat(Evidence.lines(explain("x509: certificate signed by unknown authority")
                                .clues()
                                .get(0)
                                .evidence())
                        .get(1))
                .contains("does not say what failed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Name: a\nNamespace: b\nStatus: Running\nState: Running\nEvents:\nWarning FailedKillPod 3h kubelet error killing pod: KillPodSandboxError",
                "Name: a\nNamespace: b\nCommand:\n set -e\n\n echo secret db-creds not found\nState: Running",
                "E0105 10:00:00.1 1 a.go:1] ExecSync failed: unable to start container process: exec: \"curl\": executable file not found in $PATH",
                "I0105 10:00:00.1 1 a.go:1] \"Clean up orphaned pod containers\"",
                "9m Normal Started pod/a Started container init\n8m Warning Failed pod/a Error: secret \"x\" not found\n5m Normal Started pod/a Started container main"
            })
    void whatOnlyLooksLikeAFaultIsNone(String text) {
        assertThat(causes(text)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "Error: ErrImagePull, nothing seen says why",
        "Failed to pull image a: moon phase, the catalogue does not know"
    })
    void anUnknownCauseSaysWhetherAReasonWasGiven(String message, String inferred) {
        assertThat(Evidence.lines(explain("1m Warning Failed pod/a " + message)
                        .clues()
                        .get(0)
                        .evidence()))
                .anyMatch(line -> line.endsWith(inferred));
    }

    @Test
    void aNamesakesProgressVoidsNothing() {
        assertThat(causes("""
   20m Normal  Started            pod/db-0 Started container db
   3m  Normal  Scheduled          pod/db-0 Successfully assigned shop/db-0 to node-2
   3m  Warning FailedAttachVolume pod/db-0 Multi-Attach error for volume "pv-1"
   """)).containsExactly("VolumeMultiAttach");
    }

    @ParameterizedTest
    @CsvSource({"0s,1s", "19s,20s", "119s,2m", "9m59s,10m", "10m,11m", "8h,9h", "8d,9d"})
    void aFailureThatRoundingMakesOlderThanTheSchedulingIsThePodsOwn(String scheduled, String failed) {
        String scheduling = scheduled + " Normal Scheduled pod/db-0 Successfully assigned shop/db-0 to node-2\n";
        String failure = failed + " Warning FailedAttachVolume pod/db-0 Multi-Attach error for volume \"pv-1\"\n";

        assertThat(causes(scheduling + failure)).containsExactly("VolumeMultiAttach");
        assertThat(causes(failure + scheduling)).containsExactly("VolumeMultiAttach");
        assertThat(causes(failure.replace(failed + " ", "12d ") + scheduling)).isEmpty();
    }
}
