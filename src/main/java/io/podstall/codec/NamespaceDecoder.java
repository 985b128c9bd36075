package io.podstall.codec;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Namespace;
import io.podstall.model.ResourceKind;
import org.apiguardian.api.API;

@API(status = INTERNAL)
public final class NamespaceDecoder extends ObjectDecoder {
    private static final Schema<NamespaceDecoder> METADATA =
            ObjectDecoder.<NamespaceDecoder>metadata().entries(12, "annotations", annotations());
    private static final Schema<NamespaceDecoder> SCHEMA =
            new Schema<NamespaceDecoder>().field(1, "metadata", keeping(METADATA));

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Namespace build() {
        return new Namespace(subject(ResourceKind.NAMESPACE), optedOut, deleting, ignore, labels());
    }
}
