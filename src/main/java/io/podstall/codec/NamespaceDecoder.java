package io.podstall.codec;

import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.ResourceKind;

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
