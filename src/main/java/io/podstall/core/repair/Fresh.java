package io.podstall.core.repair;

import io.podstall.model.objects.Resource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What some lookups found. An object that was looked up and is not here does not exist. */
public record Fresh(List<Resource> objects) {
    public <T extends Resource> Stream<T> all(Class<T> type) {
        return objects.stream().filter(type::isInstance).map(type::cast);
    }

    public <T extends Resource> Optional<T> first(Class<T> type) {
        return all(type).findFirst();
    }

    /** By UID, so never a replacement that took its name. */
    public <T extends Resource> Optional<T> same(Class<T> type, Resource earlier) {
        return all(type)
                .filter(object -> object.subject().equals(earlier.subject()))
                .findFirst();
    }
}
