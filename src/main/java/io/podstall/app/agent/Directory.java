package io.podstall.app.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributeView;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An open directory. Each step from it is taken by handle and follows no symlink, so no swap can redirect it. */
final class Directory implements Closeable {
    private final SecureDirectoryStream<Path> stream;

    private Directory(SecureDirectoryStream<Path> stream) {
        this.stream = stream;
    }

    @SuppressWarnings("StreamResourceLeak") // The caller closes it.
    static Directory open(Path path) throws IOException {
        DirectoryStream<Path> stream = Files.newDirectoryStream(path);
        if (stream instanceof SecureDirectoryStream<Path> secure) {
            return new Directory(secure);
        }
        stream.close();
        throw new IOException("this system cannot open a directory safely; the agent needs Linux");
    }

    /** Opens the directory at a relative path. */
    Directory enter(Path relative) throws IOException {
        Directory first = new Directory(stream.newDirectoryStream(relative.getName(0), NOFOLLOW_LINKS));
        if (relative.getNameCount() == 1) {
            return first;
        }
        try (first) {
            return first.enter(relative.subpath(1, relative.getNameCount()));
        }
    }

    /** Up to {@code limit} names, in order. None is stat-ed. May be called once. */
    List<Path> names(int limit) throws IOException {
        List<Path> names = new ArrayList<>();
        try {
            for (Iterator<Path> entries = stream.iterator(); names.size() < limit && entries.hasNext(); ) {
                names.add(entries.next().getFileName());
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        Collections.sort(names);
        return names;
    }

    BasicFileAttributes stat(Path name) throws IOException {
        return stream.getFileAttributeView(name, BasicFileAttributeView.class, NOFOLLOW_LINKS)
                .readAttributes();
    }

    /** Empty unless it is a regular file of at most that size. */
    Optional<String> readSmallFile(Path name, int maxBytes) throws IOException {
        BasicFileAttributes file = stat(name);
        if (!file.isRegularFile() || file.size() > maxBytes) {
            return Optional.empty();
        }
        try (InputStream in =
                Channels.newInputStream(stream.newByteChannel(name, Set.of(StandardOpenOption.READ, NOFOLLOW_LINKS)))) {
            return Optional.of(new String(in.readNBytes(maxBytes), UTF_8));
        }
    }

    void unlink(Path name) throws IOException {
        stream.deleteFile(name);
    }

    /** The kernel refuses unless it is empty and no mount point. */
    void rmdir(Path name) throws IOException {
        stream.deleteDirectory(name);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
