package io.podstall.codec;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.ResourceKind;

public final class NodeReportDecoder extends ObjectDecoder {
    private static final Schema<NodeReportDecoder> SCHEMA = new Schema<NodeReportDecoder>()
            .nested(1, "metadata", metadata())
            .key("status", (report, value) -> report.status = value.asTree());

    private Tree status = new Tree(null);

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected NodeReport build() {
        return NodeReportForm.read(subject(ResourceKind.NODE_REPORT), status);
    }
}
