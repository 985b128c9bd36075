package io.podstall.app.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.FileErrors;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mount table. The agent's own is asked before any path is touched, since a stat of a dead mount never returns. */
final class Mounts {
    private static final int ATTEMPTS = 10;
    private static final int MAX_STACKED = 100;
    private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");
    private static final String DELETED = " (deleted)";

    /**
     * @param device its file system, as major:minor
     * @param source the directory of its file system that it shows, which for a bind mount is not the root
     * @param tags such as shared:1 or master:2
     */
    record Mount(int id, int parent, String device, String source, String point, List<String> tags) {
        boolean propagates() {
            return !tags.isEmpty();
        }
    }

    /** What is mounted on which directory of which file system. A mount and its copies have the same, in every namespace and under every path. */
    record Place(String device, String parentDevice, String directory) {}

    private final List<Mount> all;
    private final byte[] digest;
    private @Nullable Map<String, List<Mount>> bySegment;
    private @Nullable Map<Integer, Mount> byId;

    private Mounts(List<Mount> all, byte[] digest) {
        this.all = all;
        this.digest = digest;
    }

    /** A read can tear while mounts change, so only two that agree are believed. A table that has not changed is not parsed again. */
    static Mounts read(Path mountinfo, @Nullable Mounts last) throws IOException {
        try {
            Mounts earlier = last;
            for (int i = 0; i < ATTEMPTS; i++) {
                try (DigestInputStream bytes = digesting(mountinfo)) {
                    bytes.transferTo(OutputStream.nullOutputStream());
                    if (earlier != null
                            && Arrays.equals(
                                    earlier.digest, bytes.getMessageDigest().digest())) {
                        return earlier.unlessEmpty();
                    }
                }
                earlier = readOnce(mountinfo);
            }
            throw new IOException("it keeps changing");
        } catch (IOException e) {
            throw new IOException("cannot read the mount table " + mountinfo + ": " + FileErrors.describe(e), e);
        }
    }

    /** Of another process, which under chroot may see no mount at all. */
    static Mounts readOnce(Path mountinfo) throws IOException {
        try (DigestInputStream bytes = digesting(mountinfo)) {
            return new Mounts(
                    allIn(lines(new InputStreamReader(bytes, UTF_8))),
                    bytes.getMessageDigest().digest());
        }
    }

    static Mounts parse(String text) throws IOException {
        return new Mounts(allIn(lines(new StringReader(text))), new byte[0]).unlessEmpty();
    }

    private static DigestInputStream digesting(Path file) throws IOException {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            return new DigestInputStream(Files.newInputStream(file), digest);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    private static List<Mount> allIn(Scanner lines) throws IOException {
        List<Mount> mounts = new ArrayList<>();
        for (Mount mount = next(lines); mount != null; mount = next(lines)) {
            mounts.add(mount);
        }
        return mounts;
    }

    /** A path may hold any other line break. */
    static Scanner lines(Reader text) {
        return new Scanner(text).useDelimiter("\n");
    }

    private Mounts unlessEmpty() throws IOException {
        if (all.isEmpty()) {
            throw new IOException("it is empty");
        }
        return this;
    }

    private static @Nullable Mount next(Scanner lines) throws IOException {
        String line = lines.hasNext() ? lines.next() : null;
        if (lines.ioException() != null) {
            throw lines.ioException();
        }
        if (line == null) {
            return null;
        }
        int separator = line.indexOf(" - ");
        List<String> fields =
                Arrays.asList(line.substring(0, Math.max(0, separator)).split(" "));
        try {
            List<String> tags = fields.size() == 6
                    ? List.of()
                    : fields.subList(6, fields.size()).stream()
                            .filter(tag -> tag.startsWith("master:")
                                    || tag.startsWith("shared:")
                                    || tag.startsWith("propagate_from:"))
                            .toList();
            return new Mount(
                    Integer.parseInt(fields.get(0)),
                    Integer.parseInt(fields.get(1)),
                    fields.get(2),
                    unescape(fields.get(3)),
                    undeleted(unescape(fields.get(4))),
                    tags);
        } catch (IllegalArgumentException e) {
            throw new IOException("a line is not in the form of mountinfo", e);
        }
    }

    private static String undeleted(String path) {
        return path.endsWith(DELETED) ? path.substring(0, path.length() - DELETED.length()) : path;
    }

    private static String unescape(String field) {
        return field.indexOf('\\') < 0
                ? field
                : ESCAPE.matcher(field)
                        .replaceAll(code ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 8))));
    }

    List<Mount> all() {
        return all;
    }

    /**
     * The mounts at or below a directory of this name, or that show a part of one. Matching the name and not the whole
     * path holds however the path is reached or spelt.
     */
    List<Mount> with(String directoryName) {
        if (bySegment == null) {
            bySegment = new HashMap<>();
            for (Mount mount : all) {
                for (String segment : (mount.point() + "/" + mount.source()).split("/")) {
                    bySegment
                            .computeIfAbsent(segment, absent -> new ArrayList<>(1))
                            .add(mount);
                }
            }
        }
        return bySegment.getOrDefault(directoryName, List.of());
    }

    Mounts keeping(Predicate<Mount> wanted) {
        return new Mounts(all.stream().filter(wanted).toList(), digest);
    }

    /** Their mount points, deepest first. */
    List<String> involving(String directoryName) {
        return with(directoryName).stream()
                .map(Mount::point)
                .distinct()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    /** By its last two names, since the rest of the path may be spelt otherwise. */
    boolean isPoint(Path path) {
        String tail = "/" + path.subpath(path.getNameCount() - 2, path.getNameCount());
        return with(path.getFileName().toString()).stream()
                .anyMatch(mount -> mount.point().endsWith(tail));
    }

    /** Empty for the root of what the table shows. */
    Optional<Mount> parentOf(Mount mount) {
        if (byId == null) {
            byId = all.stream().collect(Collectors.toMap(Mount::id, one -> one, (first, same) -> first));
        }
        return Optional.ofNullable(byId.get(mount.parent()))
                .filter(parent -> parent.id() != mount.id() && mount.point().startsWith(parent.point()));
    }

    /** The peer groups that the mount's parent belongs to or receives mounts from. */
    List<String> parentGroupsOf(Mount mount) {
        return parentOf(mount).map(Mount::tags).orElse(List.of()).stream()
                .map(tag -> tag.substring(tag.indexOf(':') + 1))
                .toList();
    }

    /** A mount on top of another has the place of the lowest, since two pods' stacks of one volume look alike above that. */
    Optional<Place> placeOf(Mount mount) {
        Optional<Mount> below = Stream.iterate(parentOf(mount), Optional::isPresent, one -> one.flatMap(this::parentOf))
                .limit(MAX_STACKED)
                .flatMap(Optional::stream)
                .filter(one -> !one.point().equals(mount.point()))
                .findFirst();
        return below.map(parent -> new Place(
                mount.device(),
                parent.device(),
                (parent.source() + "/" + mount.point().substring(parent.point().length()) + "/")
                        .replace("//", "/")
                        .replace("//", "/")));
    }

    /** The topmost mount that a path lies in. */
    Optional<Mount> holding(String path) {
        String whole = undeleted(path) + "/";
        Mount holder = null;
        for (Mount mount : all) {
            String point = mount.point();
            boolean above = point.equals("/") || (whole.startsWith(point) && whole.startsWith("/", point.length()));
            if (above && (holder == null || point.length() >= holder.point().length())) {
                holder = mount;
            }
        }
        return Optional.ofNullable(holder);
    }

    /** Whether a mount that the host makes under the real path appears here. Without that, rmdir would detach it. */
    boolean propagateTo(Path directory) {
        String path = directory.toString();
        return holding(path).filter(Mount::propagates).isPresent() && path.indexOf('\uFFFD') < 0;
    }
}
