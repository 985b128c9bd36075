package io.podstall.features.creation;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.model.findings.Evidence;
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

class CreateFailureTest {
    private static final String QUOTA =
            "Error creating: pods \"web-x\" is forbidden: exceeded quota: team, requested: cpu=2, used: cpu=7, limited: cpu=8";
    private static final String NO_ACCOUNT =
            "Error creating: pods \"web-\" is forbidden: error looking up service account shop/a: serviceaccount \"a\" not found";
    private static final String SET = "web-5c7d9f8b6d";

    private final Scene scene = new Scene();

    private static Manifest set(int wanted, int present) {
        return owner("apps/v1", "ReplicaSet", SET).with("spec.replicas", wanted).with("status.replicas", present);
    }

    private static Manifest owner(String apiVersion, String kind, String name) {
        return new Manifest(apiVersion, kind, name).in("shop").with("metadata.uid", "uid-" + name);
    }

    private static Manifest failure(Manifest owner, String message, long first, long last) {
        return owner.event("FailedCreate", message, first, last);
    }

    private static PodJson replica(String name, String hash) {
        return PodJson.pod(name).ownedBy("ReplicaSet", "web-" + hash).label("pod-template-hash", hash);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    QuotaExceeded         | pods "a" is forbidden: failed quota: team: must specify limits.cpu for: app
    WebhookDenied         | admission webhook "policy.example.com" denied the request: exceeded quota of replicas
    WebhookDenied         | pods "a" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no
    WebhookUnreachable    | Internal error occurred: failed calling webhook "w": x509: certificate has expired
    SecurityPolicyDenied  | pods "a" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true
    SecurityPolicyDenied  | pods "a" is forbidden: unable to validate against any security context constraint: []
    PriorityClassMissing  | pods "a" is forbidden: no PriorityClass with name high was found
    LimitRangeViolated    | pods "a" is forbidden: maximum memory usage per Container is 1Gi, but limit is 2Gi
    LimitRangeViolated    | pods "a" is forbidden: cpu max limit to request ratio per Pod is 2, but provided ratio is 4.000000
    RuntimeClassMissing   | pods "a" is forbidden: pod rejected: RuntimeClass "kata" not found
    Unknown               | Pod "a" is invalid: spec.containers[0].ports[0].containerPort: Required value
    """)
    void theServersAnswerGivesTheCauseAndIsShownWhole(String cause, String message) {
        scene.list(ResourceKind.REPLICA_SET, set(1, 0)).put(failure(set(1, 0), "Error creating: " + message, 0, 40));

        assertThat(scene.causesAt(119)).isEmpty();
        assertThat(scene.causesAt(120)).containsExactly(cause);
        assertThat(Evidence.lines(scene.findingsAt(120).get(0).evidence()).get(0))
                .endsWith(message);
        assertThat(scene.blameAt(120)).containsExactly("Workload shop/web ×1");
    }

    @Test
    void itEndsWhenNoPodIsWantedAndALaterShortageStartsAfresh() {
        assertThat(scene.list(ResourceKind.REPLICA_SET, set(1, 0))
                        .put(failure(set(1, 0), QUOTA, 0, 100))
                        .causesAt(200))
                .hasSize(1);
        assertThat(scene.put(set(0, 0)).causesAt(201)).isEmpty();

        scene.advanceTo(500).put(set(1, 0), failure(set(1, 0), QUOTA, 0, 501));
        assertThat(scene.causesAt(619)).isEmpty();
        assertThat(scene.causesAt(620)).hasSize(1);
    }

    @Test
    void theEventsOfADeletedOwnerOrANamesakeAreNoFinding() {
        Manifest earlier = set(1, 0).with("metadata.uid", "earlier");
        assertThat(scene.list(ResourceKind.REPLICA_SET)
                        .put(failure(earlier, QUOTA, 0, 300))
                        .causesAt(400))
                .isEmpty();
        assertThat(scene.put(set(1, 0)).causesAt(900)).isEmpty();
    }

    @Test
    void withoutTheOwnerOnlyAFailureThatGoesOnCountsAndSilenceEndsIt() {
        scene.engine.apply(new Change.Unavailable(ResourceKind.REPLICA_SET, Absence.FORBIDDEN));

        assertThat(scene.put(failure(set(1, 0), NO_ACCOUNT, 0, 40)).causesAt(160))
                .isEmpty();
        assertThat(scene.put(failure(set(1, 0), NO_ACCOUNT, 0, 163)).causesAt(163 + 1319))
                .containsExactly("ServiceAccountMissing");
        assertThat(scene.causesAt(163 + 1320)).isEmpty();
        assertThat(scene.assessAt(2000).notExamined())
                .singleElement()
                .asString()
                .contains("ReplicaSets were not examined");
    }

    @Test
    void aPodThatIsCreatedEndsIt() {
        assertThat(scene.put(failure(set(1, 0), NO_ACCOUNT, 0, 163)).causesAt(200))
                .hasSize(1);
        assertThat(scene.put(replica("a", "5c7d9f8b6d")
                                .with("metadata.creationTimestamp", at(200))
                                .running())
                        .causesAt(202))
                .isEmpty();
    }

    @Test
    void aReplicaSetsOwnConditionIsEnough() {
        scene.list(
                ResourceKind.REPLICA_SET,
                set(2, 0)
                        .with(
                                "status.conditions",
                                List.of(Json.object(
                                        "type",
                                        "ReplicaFailure",
                                        "status",
                                        "True",
                                        "reason",
                                        "FailedCreate",
                                        "message",
                                        QUOTA,
                                        "lastTransitionTime",
                                        T0))));
        assertThat(scene.causesAt(9000)).containsExactly("QuotaExceeded");
    }

    @Test
    void aRolloutAtItsQuotaWaitsForItsNewPodButNotForEver() {
        PodJson starting = replica("new", "5c7d9f8b6d").running().ready(false, 0);
        scene.list(ResourceKind.REPLICA_SET, set(2, 1))
                .put(replica("old", "6b8c7d9f5").running().ready(true, 0), starting, failure(set(2, 1), QUOTA, 0, 300));

        assertThat(scene.causesAt(400)).isEmpty();
        assertThat(scene.put(starting.ready(true, 400)).causesAt(519)).isEmpty();
        assertThat(scene.causesAt(520)).containsExactly("QuotaExceeded");
    }

    @ParameterizedTest
    @CsvSource({"false,false,1", "true,false,0", "false,true,0"})
    void aJobIsNoFindingWhileItIsPacedOrSuspended(boolean paced, boolean suspended, int findings) {
        Manifest job =
                owner("batch/v1", "Job", "load").with("spec.parallelism", 3).with("spec.suspend", suspended);
        scene.list(ResourceKind.JOB, job).put(failure(job, QUOTA, 0, 500));
        if (paced) {
            scene.put(PodJson.pod("load-a").ownedBy("Job", "load").running());
        }

        assertThat(scene.causesAt(600)).hasSize(findings);
    }

    @Test
    void aFailureInTheSecondOfASuccessHasPassed() {
        Manifest db =
                owner("apps/v1", "StatefulSet", "db").with("spec.replicas", 3).with("status.replicas", 1);
        assertThat(scene.list(ResourceKind.STATEFUL_SET, db)
                        .put(
                                failure(db, NO_ACCOUNT, 0, 0),
                                PodJson.pod("db-0").ownedBy("StatefulSet", "db").running())
                        .causesAt(300))
                .isEmpty();
    }

    private static Manifest refusedSet() {
        return set(1, 0)
                .with(
                        "status.conditions",
                        List.of(Map.of(
                                "type",
                                "ReplicaFailure",
                                "reason",
                                "FailedCreate",
                                "message",
                                QUOTA,
                                "lastTransitionTime",
                                at(0))));
    }

    @Test
    void onceControllersCannotBeReadAFailureEndsWithAPodAndANewOneIsFoundByItsEvents() {
        assertThat(scene.list(ResourceKind.REPLICA_SET, refusedSet()).causesAt(200))
                .containsExactly("QuotaExceeded");
        scene.engine.setStale(Map.of(ResourceKind.REPLICA_SET, "no permission"));
        assertThat(scene.causesAt(210)).containsExactly("QuotaExceeded");

        scene.put(replica("web-1", "5c7d9f8b6d").running().with("metadata.creationTimestamp", at(220)));
        scene.put(failure(owner("apps/v1", "ReplicaSet", "api-6d8f7c9b5d"), NO_ACCOUNT, 220, 350));

        assertThat(scene.causesAt(360)).containsExactly("ServiceAccountMissing");
    }

    @Test
    void onceControllersCannotBeReadAFailureThatNoEventRepeatsEndsUntilTheyCanBe() {
        scene.list(ResourceKind.REPLICA_SET, refusedSet()).advanceTo(200);
        scene.engine.setStale(Map.of(ResourceKind.REPLICA_SET, "no permission"));
        assertThat(scene.causesAt(200 + CreateFailure.SILENCE.toSeconds())).isEmpty();

        scene.engine.setStale(Map.of());

        assertThat(scene.causesAt(2000)).containsExactly("QuotaExceeded");
    }

    @Test
    void aDeploymentWhoseReplicaSetIsRefusedIsFoundByItsStatusForAsLongAsThatSaysSo() {
        Manifest deployment = owner("apps/v1", "Deployment", "web")
                .with(
                        "status.conditions",
                        List.of(Map.of(
                                "type",
                                "Progressing",
                                "status",
                                "False",
                                "reason",
                                "ReplicaSetCreateError",
                                "message",
                                "exceeded quota: q",
                                "lastTransitionTime",
                                at(0))));
        scene.list(ResourceKind.DEPLOYMENT, deployment);

        assertThat(scene.causesAt(119)).isEmpty();
        assertThat(scene.causesAt(120)).containsExactly("QuotaExceeded");
        assertThat(scene.blameAt(9000)).containsExactly("Workload shop/web ×1");
        assertThat(scene.put(deployment.with("status.conditions", null)).causesAt(9001))
                .isEmpty();
    }
}
