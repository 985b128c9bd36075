package io.podstall.model.objects;

import java.util.Map;

public record Namespace(Subject subject, boolean optedOut, boolean deleting, String ignore, Map<String, String> labels)
        implements Resource {

    @Override
    public ResourceKind kind() {
        return ResourceKind.NAMESPACE;
    }
}
