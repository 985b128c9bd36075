package io.podstall.app.agent;

import io.podstall.codec.Json;
import io.podstall.codec.MalformedException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** CSI's staging directories at one moment. The kubelet needs a volume's vol_data.json to unstage it, so that must outlast them. */
final class Staging {
    private static final String MOUNT = "globalmount";
    private static final int MAX_ENTRIES = 10_000;

    private final Path directory;
    private final Mounts mounts;

    /** By the name of the directory above, which is the volume's or the hash of its handle. */
    private @Nullable Map<String, String> staged;

    Staging(Path directory, Mounts mounts) {
        this.directory = directory;
        this.mounts = mounts;
    }

    /** Where the volume is, or may be, still staged. The file's path is relative to the pod's directory. */
    Optional<String> find(Path file, String volumeData) throws IOException {
        if (staged == null) {
            staged = list();
        }
        String handle = handleIn(volumeData);
        // A damaged file does not say which volume it was for, so then any that is staged may be the one.
        return handle.isEmpty()
                ? staged.values().stream().findFirst()
                : Optional.ofNullable(
                        staged.getOrDefault(file.getName(2).toString(), staged.get(DigestUtils.sha256Hex(handle))));
    }

    private Map<String, String> list() throws IOException {
        Map<String, String> all = new LinkedHashMap<>();
        for (Mounts.Mount mount : mounts.with(MOUNT)) {
            List<String> segments = List.of(mount.point().split("/"));
            int at = segments.indexOf(MOUNT);
            if (at > 0) {
                all.putIfAbsent(segments.get(at - 1), mount.point());
            }
        }
        // Some drivers stage without a mount. The parent of "pv/<name>" is the layout before Kubernetes 1.24.
        for (Path driver : children(directory)) {
            for (Path volume : children(driver)) {
                String name = volume.getFileName().toString();
                // Whatever else is mounted here may be dead, and is never opened.
                if (!all.containsKey(name)
                        && (mounts.isPoint(volume) || children(volume).contains(volume.resolve(MOUNT)))) {
                    all.put(name, volume.resolve(MOUNT).toString());
                }
            }
        }
        return all;
    }

    private static String handleIn(String volumeData) {
        try {
            return Json.parse(volumeData).text("volumeHandle");
        } catch (MalformedException e) {
            return "";
        }
    }

    private static List<Path> children(Path parent) throws IOException {
        try (Directory open = Directory.open(parent)) {
            return open.names(MAX_ENTRIES).stream().map(parent::resolve).toList();
        } catch (NoSuchFileException | NotDirectoryException none) {
            return List.of();
        }
    }
}
