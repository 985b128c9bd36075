package io.podstall.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Subject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeReportFormTest {
    private static NodeReport read(String status) {
        return NodeReportForm.read(new Subject("NodeReport", "", "node-1", "1"), Json.parse(status));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        "podOptedOut": true | Disabled | its mode is disabled | true
        "pod": "old-agent"  | OptedOut | its pod is annotated | true
        "pod": "old-agent"  | OptedOut | the node is annotated | false
        """)
    void aPodsOptOutIsReadFromAnyAgentAndKept(String field, String reason, String detail, boolean optedOut) {
        NodeReport report = read(
                "{\"orphans\": [{%s, \"remedy\": {\"outcome\": \"Refused\", \"reason\": \"%s\", \"detail\": \"%s\"}}]}"
                        .formatted(field, reason, detail));

        assertThat(report.orphans().get(0).podOptedOut()).isEqualTo(optedOut);
        assertThat(read(Json.compact(NodeReportForm.write(report)))).isEqualTo(report);
    }
}
