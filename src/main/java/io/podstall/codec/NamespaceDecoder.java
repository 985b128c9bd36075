package io.podstall.codec;

import io.podstall.model.Namespace;
import io.podstall.model.ResourceKind;

final class NamespaceDecoder extends ObjectDecoder {
    private static final Schema<NamespaceDecoder> SCHEMA = new Schema<NamespaceDecoder>()
            .nested(
                    1,
                    "metadata",
                    ObjectDecoder.<NamespaceDecoder>metadata().entries(12, "annotations", annotations()));

    @Override
    void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    Namespace build() {
        return new Namespace(subject(ResourceKind.NAMESPACE), optedOut);
    }
}
