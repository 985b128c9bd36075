package io.podstall.app.agent;

import io.podstall.codec.FileErrors;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One bounded walk through the volumes of a pod's directory. Whatever it cannot see whole counts as data. */
final class Walk {
    static final int MAX_DEPTH = 16;
    static final int MAX_ENTRIES = 2000;

    private static final int MAX_DATA_NAMED = 5;
    private static final int MAX_VOLUME_DATA_BYTES = 2048;
    private static final Path DEVICES = Path.of("volumeDevices");
    private static final Path SUBPATHS = Path.of("volume-subpaths");
    private static final Path CSI_VOLUMES = Path.of("volumes", "kubernetes.io~csi");
    private static final List<Path> TOPS = List.of(Path.of("volumes"), SUBPATHS, DEVICES);

    private final List<String> data = new ArrayList<>();
    private final Map<Path, String> volumeData = new TreeMap<>();
    private final List<Path> directories = new ArrayList<>();
    private final List<Path> mountPointFiles = new ArrayList<>();
    private int entries;

    private Walk() {}

    /** Nothing may be mounted in the directory. */
    static Contents through(Directory pod) {
        Walk walk = new Walk();
        TOPS.forEach(top -> walk.visit(pod, top));
        return new Contents(
                List.of(),
                List.copyOf(walk.data),
                walk.volumeData,
                List.copyOf(walk.directories),
                List.copyOf(walk.mountPointFiles));
    }

    private void visit(Directory parent, Path path) {
        if (data.size() >= MAX_DATA_NAMED) {
            return;
        }
        Path name = path.getFileName();
        try {
            if (++entries > MAX_ENTRIES || path.getNameCount() > MAX_DEPTH) {
                data.add(path + " (not examined: the tree is too large)");
            } else if (path.startsWith(DEVICES) && path.getNameCount() > 2) {
                data.add(path.toString());
            } else if (parent.stat(name).isDirectory()) {
                visitDirectory(parent, path);
            } else if (isMountPointFile(path, parent)) {
                mountPointFiles.add(path);
            } else {
                Optional<String> text =
                        isVolumeData(path) ? parent.readSmallFile(name, MAX_VOLUME_DATA_BYTES) : Optional.empty();
                text.ifPresentOrElse(found -> volumeData.put(path, found), () -> data.add(path.toString()));
            }
        } catch (NoSuchFileException gone) {
            // It never was there, or the kubelet has just removed it.
        } catch (IOException e) {
            data.add(path + " (not examined: " + FileErrors.describe(e) + ")");
        }
    }

    private void visitDirectory(Directory parent, Path path) throws IOException {
        try (Directory directory = parent.enter(path.getFileName())) {
            for (Path name : directory.names(MAX_ENTRIES + 1)) {
                visit(directory, path.resolve(name));
            }
        }
        if (path.getNameCount() > 1 && !path.startsWith(DEVICES)) {
            directories.add(path);
        }
    }

    /** A file of that name anywhere else is somebody's data. */
    private static boolean isVolumeData(Path path) {
        return path.getNameCount() == 4 && path.startsWith(CSI_VOLUMES) && path.endsWith("vol_data.json");
    }

    /** The kubelet makes one at volume-subpaths/VOLUME/CONTAINER/INDEX, and before 1.30 cannot remove it. */
    static boolean isMountPointFile(Path path, Directory parent) throws IOException {
        if (path.getNameCount() != 4
                || !path.startsWith(SUBPATHS)
                || !path.getFileName().toString().matches("\\d+")) {
            return false;
        }
        BasicFileAttributes file = parent.stat(path.getFileName());
        return file.isRegularFile() && file.size() == 0;
    }
}
