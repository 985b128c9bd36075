package io.podstall.app.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.NodeReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RandomTreesTest {
    private static final List<List<String>> NAMES_BY_DEPTH = List.of(
            List.of("volumes", "volumes", "volumes", "volume-subpaths", "volumeDevices", "containers", "vol_data.json"),
            List.of("kubernetes.io~csi", "kubernetes.io~csi", "kubernetes.io~empty-dir", "a b"),
            List.of("pvc-1", "pvc-2", "vol_data.json"),
            List.of("mount", "vol_data.json", "vol_data.json", "data"),
            List.of("vol_data.json", "db", "mount"));

    @Test
    void noFileButCsisOwnVolDataIsEverRemoved(@TempDir Path directory) throws IOException {
        int filesRemoved = 0;
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            Path world = directory.resolve("seed-" + seed);
            FakeNode node = new FakeNode(world);
            Path outside = Files.createDirectories(world.resolve("outside/kubernetes.io~csi/pvc-1"));
            Files.writeString(outside.resolve("vol_data.json"), FakeNode.VOL_DATA);
            for (int pod = 0; pod < 15; pod++) {
                grow(node, Files.createDirectory(node.root.resolve("pods/pod-" + pod)), 0, outside, random);
            }
            Map<Path, String> before = FakeNode.snapshot(world);

            NodeReport report =
                    node.scan(node.scans("{detect: {orphanAfter: 0s}, remediate: {removeOrphan: {mode: enforce}}}"));

            Map<Path, String> after = FakeNode.snapshot(world);
            assertThat(before).as("seed %d", seed).containsAllEntriesOf(after);
            before.keySet().removeAll(after.keySet());
            for (Map.Entry<Path, String> removed : before.entrySet()) {
                String path =
                        node.root.resolve("pods").relativize(removed.getKey()).toString();
                boolean wasFile = !removed.getValue().equals("directory");
                assertThat(path)
                        .as("seed %d", seed)
                        .matches(
                                wasFile
                                        ? "pod-\\d+/volumes/kubernetes.io~csi/[^/]+/vol_data.json"
                                        : "pod-\\d+/(volumes|volume-subpaths)/.+");
                assertThat(removed.getValue()).doesNotStartWith("link");
                String uid = path.split("/")[0];
                assertThat(Files.readString(node.mountinfo)).doesNotContain("/" + uid + "/");
                if (wasFile) {
                    assertThat(report.removals())
                            .anyMatch(removal -> removal.file().endsWith(path));
                    filesRemoved++;
                }
            }
        }
        assertThat(filesRemoved).as("the trees hold enough that may go").isGreaterThan(20);
    }

    private static void grow(FakeNode node, Path parent, int depth, Path outside, Random random) throws IOException {
        for (int i = depth == NAMES_BY_DEPTH.size() ? 0 : 1 + random.nextInt(4) / 3; i > 0; i--) {
            List<String> names = NAMES_BY_DEPTH.get(depth);
            Path path = parent.resolve(names.get(random.nextInt(names.size())));
            int die = random.nextInt(30);
            if (Files.exists(path, NOFOLLOW_LINKS)) {
                continue;
            }
            if (die < 2) {
                List<Path> targets = List.of(
                        outside.getParent().getParent(),
                        outside.getParent(),
                        outside,
                        outside.resolve("vol_data.json"));
                Files.createSymbolicLink(path, targets.get(Math.min(depth, 3)));
            } else if (die < (path.endsWith("vol_data.json") && depth >= 3 ? 28 : 4)) {
                Files.writeString(path, FakeNode.VOL_DATA);
            } else {
                grow(node, Files.createDirectory(path), depth + 1, outside, random);
                if (die == 29) {
                    node.mount(Path.of(path.toString().replace(" ", "\\040")));
                }
            }
        }
    }
}
