package io.podstall.features.imagecache;

import io.podstall.codec.MalformedException;
import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.Tree;
import io.podstall.codec.Value;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class ImageCacheDecoder extends ObjectDecoder {
    private static final int MAX_FAILURE_MESSAGE = 700;

    private static final Schema<ImageCacheDecoder> ANNOTATIONS = ObjectDecoder.<ImageCacheDecoder>annotations()
            .key(Names.REFRESH_CACHE, (cache, value) -> cache.readTrigger(Names.REFRESH_CACHE, value))
            .key(Names.PURGE_CACHE, (cache, value) -> cache.readTrigger(Names.PURGE_CACHE, value))
            .key(
                    Names.PURGE_PENDING,
                    (cache, value) -> cache.triggers.addAll(List.of(Names.PURGE_CACHE, Names.PURGE_PENDING)));
    private static final Schema<GroupFields> GROUP = new Schema<GroupFields>()
            .list("images", (group, value) -> group.images.add(value.symbol()))
            .key("nodeSelector", (group, value) -> value.readSymbols(group.selector));
    private static final Schema<ImageCacheDecoder> STATUS = new Schema<ImageCacheDecoder>()
            .key("status", (cache, value) -> cache.status = value.message())
            .key("reason", (cache, value) -> cache.reason = value.message())
            .key("message", (cache, value) -> cache.message = value.message())
            .key("startTime", (cache, value) -> cache.startedAt = value.time())
            .key("completionTime", (cache, value) -> cache.completedAt = value.time())
            .key("failures", (cache, value) -> value.forEachEntry(cache::readFailures));
    private static final Schema<ImageCacheDecoder> SCHEMA = new Schema<ImageCacheDecoder>()
            .nested(1, "metadata", ObjectDecoder.<ImageCacheDecoder>metadata().entries(12, "annotations", ANNOTATIONS))
            .nested(2, "spec", new Schema<ImageCacheDecoder>().list("cacheSpec", ImageCacheDecoder::readGroup))
            .nested(3, "status", STATUS);

    private final Set<String> triggers = new HashSet<>();
    private final Set<String> ownTriggers = new HashSet<>();
    private final List<ImageCache.Group> groups = new ArrayList<>();
    private final List<ImageCache.Failure> failures = new ArrayList<>();

    private String status = "";
    private String reason = "";
    private String message = "";
    private Instant startedAt = Times.UNKNOWN;
    private Instant completedAt = Times.UNKNOWN;

    private static final class GroupFields {
        final List<String> images = new ArrayList<>();
        final Map<String, String> selector = new HashMap<>();
    }

    private void readTrigger(String annotation, Value value) {
        triggers.add(annotation);
        if (value.text().equals(Names.REPORTER)) {
            ownTriggers.add(annotation);
        }
    }

    private void readGroup(Value value) {
        GroupFields group = value.read(GROUP, new GroupFields());
        if (group.images.isEmpty()) {
            throw new MalformedException("an entry lists no images");
        }
        groups.add(new ImageCache.Group(List.copyOf(group.images), Map.copyOf(group.selector)));
    }

    private void readFailures(String image, Value nodes) {
        for (Tree failure : nodes.asTree().list()) {
            failures.add(new ImageCache.Failure(
                    image,
                    failure.text("node"),
                    Text.clip(failure.text("reason"), MAX_FAILURE_MESSAGE),
                    Text.clip(failure.message("message"), MAX_FAILURE_MESSAGE)));
        }
    }

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected ImageCache build() {
        if (groups.isEmpty()) {
            throw new MalformedException("spec: cacheSpec is empty");
        }
        if (!status.isEmpty() && !Times.isKnown(startedAt)) {
            throw new MalformedException("status: it has no startTime");
        }
        return new ImageCache(
                subject(ResourceKind.IMAGE_CACHE),
                version,
                optedOut,
                Set.copyOf(triggers),
                List.copyOf(groups),
                new ImageCache.Operation(status, reason, message, startedAt, completedAt, List.copyOf(failures)),
                createdAt,
                Set.copyOf(ownTriggers));
    }
}
