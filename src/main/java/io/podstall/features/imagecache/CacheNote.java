package io.podstall.features.imagecache;

import io.podstall.codec.Json;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What watching a cache has shown that its status does not, in the form in which it outlasts a restart.
 *
 * @param operation when the cache's latest operation began
 * @param spec a digest of its spec
 * @param own podstall asked for that operation
 * @param overlapped it began while another was running
 * @param skipped the nodes that its last purge passed over
 * @param leftBehind the images that a dropped edit was to remove, each with the time of that edit
 */
record CacheNote(
        Instant operation,
        String spec,
        boolean own,
        boolean overlapped,
        Requests.Owed owed,
        Set<String> skipped,
        Map<String, Instant> leftBehind) {
    static final int MAX_NAMES = 200;

    static String digestOf(ImageCache cache) {
        List<String> groups = cache.groups().stream()
                .map(group -> group.images() + " " + new TreeMap<>(group.selector()))
                .toList();
        return DigestUtils.sha256Hex(groups.toString()).substring(0, 12);
    }

    /** What is still owed, given all that may have happened to the cache since. */
    Requests.Owed owedBy(ImageCache cache) {
        ImageCache.Operation latest = cache.operation();
        boolean edited = !spec.equals(digestOf(cache));
        if (operation.equals(latest.startedAt())) {
            // No operation has seen such an edit. Only a purge that the user began wins over it.
            return edited && (own || !latest.isPurge()) ? Requests.Owed.EDIT : owed;
        }
        // A later operation has seen the edit. A purge is still wanted while its annotation is the only request.
        boolean purgeStands = owed.purgeWanted()
                && !edited
                && !latest.isUpdate()
                && cache.triggers().contains(Names.PURGE_CACHE)
                && !cache.triggers().contains(Names.REFRESH_CACHE);
        return purgeStands ? Requests.Owed.PURGE : Requests.Owed.NOTHING;
    }

    String text() {
        return Json.compact(Json.object(
                "operation",
                operation,
                "spec",
                spec,
                "own",
                own,
                "overlapped",
                overlapped,
                "editDropped",
                owed.editDropped(),
                "purgeWanted",
                owed.purgeWanted(),
                "skipped",
                new TreeSet<>(skipped).stream().limit(MAX_NAMES).toList(),
                "leftBehind",
                new TreeMap<>(leftBehind)));
    }

    /** Empty if it is damaged. podstall then knows no more than the cache itself shows. */
    static Optional<CacheNote> parse(String text) {
        try {
            Tree note = Json.parse(text);
            Requests.Owed edit = note.isTrue("editDropped") ? Requests.Owed.EDIT : Requests.Owed.NOTHING;
            return Optional.of(new CacheNote(
                    note.time("operation"),
                    note.text("spec"),
                    note.isTrue("own"),
                    note.isTrue("overlapped"),
                    note.isTrue("purgeWanted") ? edit.withPurge() : edit,
                    note.list("skipped").stream().map(Tree::text).collect(Collectors.toSet()),
                    note.texts("leftBehind").keySet().stream()
                            .collect(Collectors.toMap(image -> image, image -> note.time("leftBehind", image)))));
        } catch (MalformedException e) {
            return Optional.empty();
        }
    }
}
