package io.podstall.app.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.podstall.codec.FileErrors;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kubelet's directory, with the mount table that says what in it may be touched. */
public final class KubeletRoot {
    private static final int MAX_POD_DIRECTORIES = 20_000;
    private static final int MAX_TESTED = 10;
    private static final int MAX_HOSTS_BYTES = 8192;

    /** A static pod runs whether or not the API has a mirror of it, and its directory is named by a hash. */
    private static final Pattern NEVER_AN_ORPHAN = Pattern.compile("[0-9a-f]{32}|lost\\+found");

    private static final Pattern PLAIN_NAME = Pattern.compile("[\\w.-]+");
    private static final Pattern HOSTS_ENTRY = Pattern.compile("(?m)^fe00::2\\t.*\\n\\S+\\t(?:\\S+\\t)?([a-z0-9.-]+)$");

    private final Path root;
    private final Path pods;
    private final Path mountinfo;
    private volatile @Nullable Mounts lastMounts;

    KubeletRoot(Path root, Path mountinfo) {
        this.root = root;
        this.mountinfo = mountinfo;
        try {
            this.pods = root.resolve("pods").toRealPath();
            Directory.open(pods).close();
        } catch (IOException e) {
            throw new BadInputException(
                    "cannot read " + root.resolve("pods") + ": " + FileErrors.describe(e)
                            + "; --kubelet-root must name the kubelet's root directory, and the agent must run as root",
                    e);
        }
    }

    /** Throws {@link BadInputException} if it is no kubelet's. */
    public static KubeletRoot at(Path root) {
        return new KubeletRoot(root, Path.of("/proc/self/mountinfo"));
    }

    Path pods() {
        return pods;
    }

    Mounts mounts() throws IOException {
        Mounts now = Mounts.read(mountinfo, lastMounts);
        lastMounts = now;
        return now;
    }

    List<String> podDirectories() throws IOException {
        try (Directory directory = Directory.open(pods)) {
            return directory.names(MAX_POD_DIRECTORIES).stream()
                    .map(Path::toString)
                    .toList();
        }
    }

    static boolean mayBeOrphan(String name) {
        return PLAIN_NAME.matcher(name).matches()
                && !NEVER_AN_ORPHAN.matcher(name).matches();
    }

    /** Empty if there is no such directory. A symlink is none. */
    Optional<Contents> examine(String uid, Mounts mounts) {
        List<String> mounted = mounts.involving(uid);
        if (!mounted.isEmpty()) {
            return Optional.of(new Contents(mounted, List.of(), Map.of(), List.of(), List.of()));
        }
        try (Directory all = Directory.open(pods)) {
            if (!all.stat(Path.of(uid)).isDirectory()) {
                return Optional.empty();
            }
            try (Directory pod = all.enter(Path.of(uid))) {
                return Optional.of(Walk.through(pod));
            }
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        } catch (IOException e) {
            String unseen = ". (not examined: " + FileErrors.describe(e) + ")";
            return Optional.of(new Contents(List.of(), List.of(unseen), Map.of(), List.of(), List.of()));
        }
    }

    /** Those of its files, and of the directories above them, that are immutable. Where there are no files, its first directories. */
    private List<Path> immutable(String uid, Contents contents) {
        Stream<Path> leaves = contents.files().isEmpty()
                ? contents.directories().stream().limit(MAX_TESTED)
                : contents.files().stream().flatMap(KubeletRoot::asPath);
        return leaves.flatMap(leaf -> Stream.iterate(leaf, Objects::nonNull, Path::getParent))
                .distinct()
                .map(pods.resolve(uid)::resolve)
                .filter(KubeletRoot::isImmutable)
                .toList();
    }

    /** A name that is not in the locale's encoding cannot be turned back into a path. */
    private static Stream<Path> asPath(String name) {
        try {
            return Stream.of(Path.of(name));
        } catch (InvalidPathException e) {
            return Stream.empty();
        }
    }

    /** Java cannot ask for the flag. But only for it does the kernel answer a test for write access with EPERM, even on a read-only mount. */
    private static boolean isImmutable(Path path) {
        try {
            if (!Files.isSymbolicLink(path)) {
                path.getFileSystem().provider().checkAccess(path, AccessMode.WRITE);
            }
            return false;
        } catch (IOException e) {
            return e instanceof FileSystemException refusal && "Operation not permitted".equals(refusal.getReason());
        }
    }

    /** Unknown if the directory is itself a mount point. */
    Instant modifiedAt(String uid, Mounts mounts) {
        try {
            return isMountPoint(mounts, uid, "")
                    ? Times.UNKNOWN
                    : Files.getLastModifiedTime(pods.resolve(uid), NOFOLLOW_LINKS)
                            .toInstant();
        } catch (IOException gone) {
            return Instant.now();
        }
    }

    /** The host name in the pod's hosts file, which is the pod's name unless its spec chose another; or empty. */
    String hostnameOf(String uid, Mounts mounts) {
        if (isMountPoint(mounts, uid, "") || isMountPoint(mounts, uid, "/etc-hosts")) {
            return "";
        }
        try (Directory all = Directory.open(pods);
                Directory pod = all.enter(Path.of(uid))) {
            Matcher entry = HOSTS_ENTRY.matcher(
                    pod.readSmallFile(Path.of("etc-hosts"), MAX_HOSTS_BYTES).orElse(""));
            return entry.find() ? Text.clip(entry.group(1), 253) : "";
        } catch (IOException unknown) {
            return "";
        }
    }

    private static boolean isMountPoint(Mounts mounts, String uid, String relative) {
        return mounts.involving(uid).stream().anyMatch(point -> point.endsWith("/" + uid + relative));
    }

    /** As much as a report holds. */
    NodeReport.Remains remains(String uid, Contents contents) {
        String directory = pods.resolve(uid).toString();
        return new NodeReport.Remains(
                uid,
                directory,
                few(contents.mounts().stream()),
                few(contents.files().stream().map(path -> directory + "/" + path)),
                few(immutable(uid, contents).stream().map(Path::toString)),
                null);
    }

    private static List<String> few(Stream<String> paths) {
        return paths.limit(Scans.MAX_PATHS)
                .map(path -> Text.clip(path, Scans.MAX_PATH_LENGTH))
                .toList();
    }

    Staging staging(Mounts mounts) {
        return new Staging(root.resolve("plugins/kubernetes.io/csi"), mounts);
    }
}
