package io.podstall.app.agent;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.OrphanCause;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is in a pod's directory. Paths are relative to it.
 *
 * @param mounts their mount points; if there is any, nothing else was looked at
 * @param data the first few entries that are, or may hide, somebody's data
 * @param volumeData each of CSI's vol_data.json files, with its text
 * @param directories those under volumes/ and volume-subpaths/, each after all that is in it
 * @param mountPointFiles the empty files that the subPaths of files were mounted on
 */
record Contents(
        List<String> mounts,
        List<String> data,
        Map<Path, String> volumeData,
        List<Path> directories,
        List<Path> mountPointFiles) {
    /** Both the layout of mount points and of paths relative to the pod's directory. */
    private static final Pattern VOLUME = Pattern.compile("(?:^|/)(?:volumes|volumeDevices)/([^/]+~[^/]+)/([^/]+)");

    OrphanCause cause() {
        if (!mounts.isEmpty()) {
            return OrphanCause.STILL_MOUNTED;
        }
        return data.isEmpty() ? OrphanCause.LEFTOVER : OrphanCause.HOLDS_DATA;
    }

    /** What keeps the kubelet from removing the directory, if no mount does. */
    List<String> files() {
        return data.isEmpty()
                ? Stream.concat(volumeData.keySet().stream(), mountPointFiles.stream())
                        .map(Path::toString)
                        .toList()
                : data;
    }

    /** Those that are at fault come first. */
    List<NodeReport.Volume> volumes() {
        return Stream.of(mounts, files(), directories)
                .flatMap(List::stream)
                .flatMap(path -> VOLUME.matcher(path.toString()).results().limit(1))
                .map(found -> new NodeReport.Volume(found.group(1).replace('~', '/'), found.group(2)))
                .distinct()
                .toList();
    }
}
