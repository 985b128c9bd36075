package io.podstall.app.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.model.findings.Holder;
import io.podstall.model.util.Text;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Scanner;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The node's processes as /proc shows them. Links are read and never followed, so no mount is touched. */
record Processes(Path proc) {
    /** The kernel gives its first PID namespace this number. */
    private static final String INITIAL_NAMESPACE = "pid:[4026531836]";

    private static final Pattern KUBELET = Pattern.compile("kubelet|kubelite|hyperkube|k3s.*");
    private static final Pattern POD_CGROUP =
            Pattern.compile("pod([0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}|[0-9a-f]{32})");
    private static final Pattern UNIT = Pattern.compile("/([^/\\n]+\\.(?:service|scope))(?=/|$)", Pattern.MULTILINE);

    /** The source of a container's /dev/termination-log. */
    private static final Pattern CONTAINER_FILE = Pattern.compile("/([\\w-]+)/containers/([a-z0-9-]+)/[0-9a-f]+$");

    private static final Pattern MOUNT_ID = Pattern.compile("(?m)^mnt_id:\\s*(\\d+)");
    private static final int MAX_NAME = 253;

    /** In the order of their PIDs. */
    List<Integer> pids() throws IOException {
        return numbersIn(proc);
    }

    private static List<Integer> numbersIn(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.chars().allMatch(Character::isDigit))
                    .map(Integer::valueOf)
                    .sorted()
                    .toList();
        }
    }

    /** A node that is itself a container has a PID namespace of its own, and is known by its kubelet. */
    boolean areTheNodes(List<Integer> pids) throws IOException {
        return link(proc.resolve("self/ns/pid")).equals(INITIAL_NAMESPACE)
                || pids.stream().anyMatch(pid -> KUBELET.matcher(command(pid)).matches());
    }

    String ownMountNamespace() throws IOException {
        return link(proc.resolve("self/ns/mnt"));
    }

    String mountNamespace(int pid) throws IOException {
        return link(file(pid, "ns/mnt"));
    }

    String root(int pid) throws IOException {
        return link(file(pid, "root"));
    }

    /** A thread can have one of its own. */
    Set<String> workingDirectories(int pid) throws IOException {
        Set<String> all = new HashSet<>(Set.of(link(file(pid, "cwd"))));
        for (int thread : numbersIn(file(pid, "task"))) {
            try {
                all.add(link(file(pid, "task/" + thread + "/cwd")));
            } catch (NoSuchFileException ended) {
                // It holds nothing any more.
            }
        }
        return all;
    }

    /** The id to read it by: its own, or another thread's if its first has ended. Empty if it has none that runs. */
    Optional<Integer> liveThread(int pid) throws IOException {
        return hasEnded(pid)
                ? numbersIn(file(pid, "task")).stream()
                        .filter(thread -> !hasEnded(thread))
                        .findFirst()
                : Optional.of(pid);
    }

    boolean exists(int pid) {
        return Files.exists(file(pid, "statm"));
    }

    Mounts mounts(int pid) throws IOException {
        return Mounts.readOnce(file(pid, "mountinfo"));
    }

    /** The ids of the mounts that its open files are in. These are unique across namespaces. */
    Set<Integer> mountsOfOpenFiles(int pid, Deadline deadline) throws IOException {
        Set<Integer> ids = new HashSet<>();
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(file(pid, "fd"))) {
            for (Path descriptor : descriptors) {
                deadline.check();
                try {
                    // Sockets and pipes are most of them, and have no path.
                    if (link(descriptor).startsWith("/")) {
                        MOUNT_ID.matcher(read(file(pid, "fdinfo").resolve(descriptor.getFileName())))
                                .results()
                                .limit(1)
                                .forEach(id -> ids.add(Integer.valueOf(id.group(1))));
                    }
                } catch (NoSuchFileException closed) {
                    // It holds nothing by this one any more.
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return ids;
    }

    /** The paths of the files that it maps from these devices, which are given as major:minor. */
    Set<String> mappedFiles(int pid, Set<String> devices) throws IOException {
        Set<String> paths = new HashSet<>();

        try (Scanner maps = Mounts.lines(new InputStreamReader(Files.newInputStream(file(pid, "maps")), UTF_8))) {
            while (maps.hasNext()) {
                String line = maps.next();
                int path = line.indexOf('/');
                if (path > 0 && devices.contains(decimal(line.split(" ", 5)[3]))) {
                    paths.add(line.substring(path));
                }
            }
            if (maps.ioException() != null) {
                throw maps.ioException();
            }
        }
        return paths;
    }

    private static String decimal(String device) {
        return Stream.of(device.split(":"))
                .map(hex -> Integer.toString(Integer.parseInt(hex, 16)))
                .collect(Collectors.joining(":"));
    }

    /** Empty if it has gone. */
    String command(int pid) {
        try {
            return Text.clip(read(file(pid, "comm")).strip(), MAX_NAME);
        } catch (IOException gone) {
            return "";
        }
    }

    static boolean namesPod(Mounts.Mount mount, String uid) {
        return mount.source().contains("/" + uid + "/containers/");
    }

    static boolean namesContainer(Mounts.Mount mount) {
        return mount.source().contains("/containers/")
                && CONTAINER_FILE.matcher(mount.source()).find();
    }

    /** Its cgroup knows best. A kubelet that makes none for pods still gives each container a file that is named after both. */
    Holder.Owner owner(int pid, Mounts mounts) throws IOException {
        String cgroups = read(file(pid, "cgroup"));
        Optional<MatchResult> container = mounts.all().stream()
                .flatMap(mount -> CONTAINER_FILE.matcher(mount.source()).results())
                .findFirst();
        String uid = innermost(POD_CGROUP, cgroups)
                .map(found -> found.replace('_', '-'))
                .or(() -> container.map(found -> found.group(1)))
                .orElse("");
        if (uid.isEmpty()) {
            return Holder.Owner.ofUnit(Text.clip(innermost(UNIT, cgroups).orElse(""), MAX_NAME));
        }
        String name = container
                .filter(found -> found.group(1).equals(uid))
                .map(found -> found.group(2))
                .orElse("");
        return Holder.Owner.ofPod(Text.clip(uid, MAX_NAME), "", Text.clip(name, MAX_NAME));
    }

    /** In a node that is itself a pod, the innermost is the one. */
    private static Optional<String> innermost(Pattern name, String cgroups) {
        return name.matcher(cgroups).results().map(found -> found.group(1)).reduce((outer, inner) -> inner);
    }

    /** A kernel thread or a zombie has no files, and a process that has ended has nothing at all. */
    boolean hasEnded(int pid) {
        try {
            return read(file(pid, "statm")).startsWith("0 ");
        } catch (IOException e) {
            return Files.notExists(file(pid, "statm"));
        }
    }

    private Path file(int pid, String name) {
        return proc.resolve(pid + "/" + name);
    }

    private static String link(Path path) throws IOException {
        return Files.readSymbolicLink(path).toString();
    }

    private static String read(Path path) throws IOException {
        return new String(Files.readAllBytes(path), UTF_8);
    }

    interface Deadline {
        void check() throws InterruptedIOException;
    }
}
