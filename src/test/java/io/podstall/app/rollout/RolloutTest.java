package io.podstall.app.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Tree;
import io.podstall.codec.Yamls;
import io.podstall.model.objects.ObjectRef;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolloutTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
   deploy | DONE      | spec: {replicas: 0}
   deploy | DONE      | status: {replicas: 1, updatedReplicas: 1, availableReplicas: 1}
   deploy | UNDER_WAY | metadata: {generation: 2}, status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1}
   deploy | UNDER_WAY | status: {replicas: 2, updatedReplicas: 1, availableReplicas: 1}
   deploy | FAILED    | status: {conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}
   deploy | UNDER_WAY | metadata: {generation: 2}, status: {conditions: [{type: Progressing, reason: ProgressDeadlineExceeded}]}
   sts    | DONE      | spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {replicas: 3, updatedReplicas: 1, availableReplicas: 3}
   sts    | UNDER_WAY | spec: {replicas: 3}, status: {replicas: 3, updatedReplicas: 2, availableReplicas: 3}
   sts    | UNDER_WAY | status: {replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 0}
   ds     | DONE      | status: {desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}
   ds     | UNDER_WAY | status: {desiredNumberScheduled: 2, updatedNumberScheduled: 1, numberAvailable: 2}
   job    | DONE      | status: {failed: 2, conditions: [{type: Complete, status: "True"}]}
   job    | UNDER_WAY | status: {failed: 2, conditions: [{type: Failed, status: "False"}]}
   job    | FAILED    | status: {conditions: [{type: FailureTarget, status: "True"}]}
   pod    | DONE      | spec: {restartPolicy: Always}, status: {conditions: [{type: Ready, status: "True"}]}
   pod    | UNDER_WAY | spec: {restartPolicy: Never}, status: {conditions: [{type: Ready, status: "True"}]}
   pod    | FAILED    | status: {phase: Failed}
   """)
    void theStatusSaysHowFarItHasCome(String type, Rollout.Phase expected, String fields) throws IOException {
        List<Tree> parsed = new ArrayList<>();
        Yamls.forEachDocument(new StringReader("{" + fields + "}"), parsed::add);

        assertThat(Rollout.of(ObjectRef.parse(type + "/web").type(), parsed.get(0)))
                .map(Rollout::phase)
                .contains(expected);
    }
}
