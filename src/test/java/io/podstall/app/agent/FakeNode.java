package io.podstall.app.agent;

import static io.podstall.testing.Scene.T0;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.features.termination.TerminationModule;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.testing.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A kubelet root in a temporary directory, with a mount table and a cluster that the test writes. */
final class FakeNode implements NodeApi {
    static final String CSI = "volumes/kubernetes.io~csi/pvc-1";
    static final String VOL_DATA = "{\"driverName\":\"disk.example.com\",\"volumeHandle\":\"vol-1\"}";

    final Path root;
    final Path mountinfo;
    final List<Pod> pods = new ArrayList<>();
    final Manifest node = Manifest.node("node-1", "True", T0);
    Instant now = T0;
    boolean paused;
    int lists;
    int reads;
    Manifest namespace = new Manifest("v1", "Namespace", "shop");
    IOException ledgerFailure;

    FakeNode(Path directory) throws IOException {
        root = Files.createDirectories(directory.resolve("kubelet/pods"))
                .getParent()
                .toRealPath();
        mountinfo = Files.writeString(directory.resolve("mountinfo"), "1 0 8:1 / / rw master:1 - ext4 /dev/a rw\n");
    }

    /** Makes a directory if the path ends in a slash, and otherwise a file. */
    Path plant(String uid, String path) throws IOException {
        Path made = root.resolve("pods").resolve(uid).resolve(path);
        Files.createDirectories(path.endsWith("/") ? made : made.getParent());
        return path.endsWith("/") ? made : Files.writeString(made, VOL_DATA);
    }

    void mount(Path point) throws IOException {
        Files.writeString(mountinfo, "2 1 0:5 / " + point + " rw - tmpfs tmpfs rw\n", StandardOpenOption.APPEND);
    }

    Scans scans(String configuration) {
        Configuration read = Configuration.parse("test.yaml", configuration, Modules.ALL);
        return new Scans(new Scans.Setup(
                "node-1",
                new KubeletRoot(root, mountinfo),
                this,
                read.get(VolumesModule.ORPHAN_AFTER),
                read.get(TerminationModule.STUCK_AFTER),
                read.repair(),
                () -> now,
                false));
    }

    NodeReport scan(Scans scans) throws IOException {
        return scans.next(() -> pods, uid -> FormerPod.UNKNOWN);
    }

    /** Everything under the directory, with where each symlink leads and what each file holds. */
    static Map<Path, String> snapshot(Path directory) throws IOException {
        Map<Path, String> entries = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(directory)) {
            for (Path path : paths.toList()) {
                entries.put(
                        path,
                        Files.isSymbolicLink(path)
                                ? "link " + Files.readSymbolicLink(path)
                                : Files.isDirectory(path) ? "directory" : "file " + Files.readString(path));
            }
        }
        return entries;
    }

    @Override
    public Node node() {
        reads++;
        return (Node) node.decoded();
    }

    @Override
    public List<Pod> pods() {
        lists++;
        return pods;
    }

    @Override
    public boolean isPaused() throws IOException {
        if (ledgerFailure != null) {
            throw ledgerFailure;
        }
        return paused;
    }

    @Override
    public Optional<Namespace> namespace(String name) {
        return Optional.of((Namespace) namespace.decoded())
                .filter(any -> any.subject().name().equals(name));
    }
}
