package io.podstall.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Subject;
import java.lang.reflect.RecordComponent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFormsTest {
    /** These records are written as they are, so a change to one changes the API's output or what is stored. */
    @ParameterizedTest
    @CsvSource({
        "model.objects.Subject, kind namespace name uid",
        "model.objects.Event, id about container reporter reason message firstSeen lastSeen count",
        "model.findings.Blame, kind name",
        "model.findings.PodDetails$PeerGroup, sharing started notStarted terminating",
        "model.findings.Signal$OfNode, name health reasons since",
        "model.findings.Signal$OfCache, name state coverage blocked blockedNodes causes",
        "model.findings.Signal$Coverage, present missing unknown",
        "model.findings.NodeReport$KnownPod, uid namespace name optedOut ignored",
        "model.findings.HolderSearch, holders omitted problem",
        "model.findings.Holder, pid command how mount owner",
        "model.findings.Holder$Owner, podUid namespace pod container workloadKind workload unit",
        "model.findings.NodeReport$Volume, plugin name",
        "model.findings.NodeReport$Removal, uid at file content",
        "core.repair.Ledger$Spend, action node minute count",
        "core.repair.Ledger$Claim, id minute shared",
        "core.repair.Ledger$Mark, count at expires",
    })
    void aRecordThatIsWrittenKeepsItsFields(String type, String fields) throws ClassNotFoundException {
        Class<?> written = Class.forName("io.podstall." + type);
        assertThat(written).isPublic();
        assertThat(written.getRecordComponents())
                .extracting(RecordComponent::getName)
                .containsExactly(fields.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e999", "[1e999]", "\"text\"", "null"})
    void whatIsNoObjectHasNoFields(String value) {
        assertThat(Json.parse("{\"labels\": " + value + "}").texts("labels")).isEmpty();
    }

    @Test
    void aReplacedFieldKeepsItsPlace() {
        JsonMap json = JsonMap.of(new Subject("Pod", "shop", "web", "u"))
                .with("name", null)
                .with("n", 1);
        assertThat(Json.compact(json))
                .isEqualTo("{\"kind\":\"Pod\",\"namespace\":\"shop\",\"name\":null,\"uid\":\"u\",\"n\":1}");
    }
}
