package io.podstall.features.jobs;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Alert;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFailedTest {
    private static final long DAY = 86_400;

    private final Scene scene = new Scene();

    private static Manifest job(String name, long created) {
        return new Manifest("batch/v1", "Job", name)
                .in("shop")
                .with("metadata.uid", "uid-" + name + created)
                .with("metadata.creationTimestamp", at(created));
    }

    private static Manifest ended(Manifest job, String type, String reason, long second) {
        return job.with(
                "status.conditions",
                List.of(Map.of("type", type, "status", "True", "reason", reason, "lastTransitionTime", at(second))));
    }

    private static Manifest failed(String name, long created) {
        return ended(job(name, created), "Failed", "BackoffLimitExceeded", created + 100);
    }

    private static Manifest ownedBy(Manifest job, String apiVersion, String kind) {
        return job.with(
                "metadata.ownerReferences",
                List.of(Map.of(
                        "apiVersion",
                        apiVersion,
                        "kind",
                        kind,
                        "name",
                        "report",
                        "uid",
                        "uid-report",
                        "controller",
                        true)));
    }

    private static Manifest run(Manifest job) {
        return ownedBy(job, "batch/v1", "CronJob");
    }

    /** It runs each day at the time of {@link Scene#T0}. */
    private static Manifest daily(long scheduled, long succeeded) {
        return new Manifest("batch/v1", "CronJob", "report")
                .in("shop")
                .with("metadata.uid", "uid-report")
                .with("spec.schedule", "0 10 * * *")
                .with("status", Map.of("lastScheduleTime", at(scheduled), "lastSuccessfulTime", at(succeeded)));
    }

    private static PodJson podOf(String job) {
        return PodJson.pod(job + "-x").ownedBy("Job", job).neverRestarts();
    }

    private List<String> incidentsAt(long second) {
        return scene.assessAt(second).incidents().stream()
                .map(incident -> incident.findings().get(0).subject().title() + " " + incident.kind() + "/"
                        + incident.cause() + " " + incident.severity())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "BackoffLimitExceeded,Error,ExitedWithError",
        "BackoffLimitExceeded,OOMKilled,OutOfMemory",
        "DeadlineExceeded,Error,DeadlineExceeded"
    })
    void itsLastPodSaysWhyForSixHours(String ofJob, String ofPod, String cause) {
        scene.put(
                ended(job("load", 0), "Failed", ofJob, 100),
                podOf("load").exited(137, 90).with("status.containerStatuses.0.state.terminated.reason", ofPod));

        assertThat(incidentsAt(100)).containsExactly("job shop/load JobFailed/" + cause + " WARNING");
        assertThat(scene.causesAt(21_699)).hasSize(1);
        assertThat(scene.causesAt(21_700)).isEmpty();
    }

    @Test
    void aPodThatWasDeletedWithItsFailureStillSaysWhyAndDeletingTheJobEndsIt() {
        PodJson pod = podOf("load").exited(3, 90).phase("Running");
        Manifest job = failed("load", 0);
        scene.put(pod).advanceTo(99).remove(pod).put(job);

        assertThat(scene.causesAt(102)).containsExactly("ExitedWithError");
        assertThat(scene.remove(job).causesAt(110)).isEmpty();
    }

    @Test
    void aJobThatStillRetriesOrHasSucceededIsSilent() {
        scene.list(
                ResourceKind.JOB, job("load", 0).with("status.active", 1), ended(job("done", 0), "Complete", "", 100));

        assertThat(scene.put(podOf("load").exited(1, 50), podOf("done").exited(1, 50))
                        .causesAt(200))
                .isEmpty();
    }

    @Test
    void aCronJobsFirstFailureIsInfoItsSecondAWarningAndASuccessEndsIt() {
        Manifest first = run(failed("report-1", 0));
        scene.put(daily(0, 50 - DAY), first);
        assertThat(incidentsAt(DAY - 1)).containsExactly("cronjob shop/report JobFailed/Unknown INFO");

        scene.put(daily(DAY, 50 - DAY), run(failed("report-2", DAY))).remove(first);
        assertThat(incidentsAt(DAY + 110)).containsExactly("cronjob shop/report JobFailed/Unknown WARNING");

        assertThat(scene.put(daily(2 * DAY, 2 * DAY + 50)).causesAt(2 * DAY + 60))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1,INFO", "2,WARNING"})
    void oneScanCountsTheFailuresByTheSchedule(int daysSinceSuccess, String severity) {
        scene.put(daily(0, 50 - daysSinceSuccess * DAY), run(failed("report-1", 0)));

        assertThat(incidentsAt(200)).singleElement().asString().endsWith(severity);
    }

    @Test
    void withoutItsCronJobALaterRunThatSucceededEndsIt() {
        scene.put(run(ended(job("report-2", 500), "Complete", "", 600)), run(failed("report-1", 0)));

        assertThat(scene.causesAt(700)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0,1", "1,0"})
    void aFailedRunThatIsDeletedByItselfStaysButNotOneThatSomebodyDeletes(int historyLimit, int findings) {
        Manifest run = run(failed("report-1", 0));
        scene.put(daily(0, 50 - DAY).with("spec.failedJobsHistoryLimit", historyLimit), run)
                .advanceTo(110);

        assertThat(scene.remove(run).causesAt(9000)).hasSize(findings);
    }

    @Test
    void theJobsOfAnotherControllerAreOneQuietIncidentAndThoseOfAnImageCacheNone() {
        scene.put(
                ownedBy(failed("a", 0), "keda.sh/v1", "ScaledJob"),
                ownedBy(failed("b", 0), "keda.sh/v1", "ScaledJob"),
                ownedBy(failed("c", 0), "kubefledged.io/v1alpha2", "ImageCache"));

        assertThat(scene.blameAt(200)).containsExactly("Workload shop/report ×2");
        assertThat(incidentsAt(200)).singleElement().asString().endsWith("INFO");
    }

    @Test
    void anEvictionThatEndedAJobStaysAnEvictionAndADateInItsNameMakesNoCronJob() {
        scene.put(
                ended(job("load-20260105", 0), "Failed", "FailedIndexes", 100),
                podOf("load-20260105").evicted(0));

        assertThat(incidentsAt(7200)).containsExactly("job shop/load-20260105 Evicted/StorageLimitExceeded WARNING");
        assertThat(scene.blameAt(7200)).containsExactly("Workload shop/load-20260105 ×1");
    }

    @Test
    void aJobThatCouldNotStartStaysAFailureToStartUnderOneAlert() {
        PodJson pod = podOf("load")
                .phase("Failed")
                .state(
                        "terminated",
                        "exitCode",
                        128,
                        "reason",
                        "StartError",
                        "message",
                        "exec: \"lod\": executable file not found in $PATH",
                        "finishedAt",
                        at(90));
        scene.put(failed("load", 0), pod);
        Alert.Labels first = scene.assessAt(120).alerts().get(0).labels();

        for (int second = 130; second < 2000; second += 10) {
            assertThat(scene.assessAt(second).alerts())
                    .extracting(Alert::labels)
                    .containsExactly(first);
        }
        assertThat(first.cause()).isEqualTo("CommandNotFound");
    }

    @Test
    void aJobThatIsMadeAgainDoesNotInheritTheFailure() {
        scene.put(
                job("load", 0).event("BackoffLimitExceeded", "Job has reached the specified backoff limit", 100, 100));
        scene.put(podOf("load").evicted(1000).with("metadata.creationTimestamp", at(1000)));

        assertThat(scene.causesAt(1100)).isEmpty();
        assertThat(scene.list(ResourceKind.JOB, job("load", 1000)).causesAt(1200))
                .isEmpty();
    }

    @Test
    void withoutTheRightToReadJobsItsEventAndItsPodShowIt() {
        scene.engine.apply(new Change.Unavailable(ResourceKind.JOB, Absence.FORBIDDEN));
        scene.put(
                podOf("load").exited(3, 90),
                job("load", 0).event("BackoffLimitExceeded", "Job has reached the specified backoff limit", 100, 100));

        assertThat(scene.causesAt(110)).containsExactly("ExitedWithError");
        assertThat(scene.assessAt(110).notExamined()).anyMatch(note -> note.startsWith("Jobs were not examined"));
    }

    @ParameterizedTest
    @CsvSource({"600,3,1", "600,1,0", "0,3,0"})
    void aCronJobThatDiscardsItsJobsShowsRepeatedFailuresByItsStatus(
            int timeToLive, int daysSinceSuccess, int findings) {
        scene.advanceTo(9000)
                .put(daily(0, 50 - daysSinceSuccess * DAY)
                        .with("spec.jobTemplate.spec.ttlSecondsAfterFinished", timeToLive));
        assertThat(scene.causesAt(9010)).hasSize(findings);
    }

    @Test
    void deletingAFailedRunEndsItThoughItHadATimeToLive() {
        Manifest run = run(failed("report-1", 0));
        scene.put(daily(0, 50 - DAY).with("spec.jobTemplate.spec.ttlSecondsAfterFinished", DAY), run)
                .advanceTo(110);
        assertThat(scene.remove(run).causesAt(200)).isEmpty();
    }

    @Test
    void theFirstFailureAfterASuspensionIsInfo() {
        scene.put(daily(0, 50 - 3 * DAY), run(failed("report-1", 5000)));
        assertThat(incidentsAt(5200)).singleElement().asString().endsWith("INFO");
    }

    @Test
    void aPodThatItsNodeStoppedIsNotBlamedOnItsProgram() {
        scene.put(failed("load", 0), podOf("load").exited(143, 90).with("status.reason", "Terminated"));
        assertThat(scene.findingsAt(110))
                .singleElement()
                .satisfies(finding ->
                        assertThat(finding.cause() + finding.advice()).contains("Unknown", "podFailurePolicy"));
    }

    @Test
    void aPodThatTheJobDeletedAsItGaveUpIsNotWhy() {
        scene.put(
                failed("load", 0),
                podOf("load").exited(137, 90).with("status.containerStatuses.0.state.terminated.reason", "OOMKilled"),
                PodJson.pod("load-y")
                        .ownedBy("Job", "load")
                        .neverRestarts()
                        .exited(143, 101)
                        .dueToGoAt(130, 30));
        assertThat(scene.causesAt(110)).containsExactly("OutOfMemory");
    }
}
