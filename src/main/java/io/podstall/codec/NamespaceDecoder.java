package io.podstall.codec;

import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public final class NamespaceDecoder extends ObjectDecoder {
    private static final Schema.Handler<NamespaceDecoder> FINALIZER =
            (namespace, value) -> namespace.finalizers.add(value.symbol());

    private static final Schema<NamespaceDecoder> METADATA = ObjectDecoder.<NamespaceDecoder>metadata()
            .entries(12, "annotations", annotations())
            .repeated(14, "finalizers", FINALIZER);

    private static final Schema<NamespaceDecoder> SCHEMA = new Schema<NamespaceDecoder>()
            .field(1, "metadata", keeping(METADATA))
            .nested(2, "spec", new Schema<NamespaceDecoder>().repeated(1, "finalizers", FINALIZER))
            .nested(
                    3,
                    "status",
                    new Schema<NamespaceDecoder>().repeated(2, "conditions", NamespaceDecoder::readCondition));

    private final List<String> finalizers = new ArrayList<>();
    private final Map<String, String> obstacles = new TreeMap<>();

    private void readCondition(Value value) {
        ConditionDecoder condition = ConditionDecoder.read(value);
        if (condition.status == Truth.TRUE) {
            obstacles.put(condition.type, condition.message);
        }
    }

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Namespace build() {
        Namespace.Deletion deletion = deleting
                ? new Namespace.Deletion(deletedAt, Collections.unmodifiableMap(obstacles), List.copyOf(finalizers))
                : null;
        return new Namespace(subject(ResourceKind.NAMESPACE), optedOut, deletion, ignore, labels());
    }
}
