package io.podstall.app.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.testing.Scene;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Over a /proc that the test writes. HoldersIT has the real one. */
class HolderFinderTest {
    private static final String VOLUME = "/var/lib/kubelet/pods/uid-a/volumes/kubernetes.io~empty-dir/data";
    private static final String SHIPPER = "0b1c2d3e-1111-2222-3333-444455556666";
    private static final String HOST = "1 1 8:1 / / rw shared:1 - ext4 /dev/a rw\n2 1 0:50 / " + VOLUME
            + " rw shared:2 - tmpfs t rw\n3 1 0:50 / /mnt/same-disk rw - tmpfs t rw\n";

    /** It has the pod's volumes under a name of its own. */
    private static final String CONTAINER = """
   10 9 0:9 / / rw - overlay o rw
   11 10 8:1 /var/lib/kubelet/pods/uid-a/volumes /logs rw %s- ext4 /dev/a rw
   12 11 0:50 / /logs/kubernetes.io~empty-dir/data rw - tmpfs t rw
   13 10 8:1 /var/lib/kubelet/pods/SHIPPER/containers/tail/0a1b /dev/termination-log rw - ext4 /dev/a rw
   """.replace("SHIPPER", SHIPPER);

    /** The same, shared anew among themselves after they were cut off from the host. */
    private static final String PRIVATE = CONTAINER.formatted("shared:9 ").replaceAll("\\b1([0-3])\\b", "2$1");

    @TempDir
    Path proc;

    private HolderFinder finder;

    @BeforeEach
    void startNode() throws IOException {
        finder = new HolderFinder(proc, Duration.ofMinutes(1));
        link("self/ns/pid", "pid:[7]");
        link("self/ns/mnt", "mnt:[agent]");
        process(1, "systemd", "host", HOST, "/init.scope");
        process(2, "kubelet", "host", HOST, "/system.slice/kubelet.service");
    }

    /** They name places outside the temporary directory, of which JUnit would warn. */
    @AfterEach
    void removeLinks() throws IOException {
        try (Stream<Path> all = Files.walk(proc)) {
            for (Path link : all.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    private void link(String path, String target) throws IOException {
        Files.createDirectories(proc.resolve(path).getParent());
        Files.deleteIfExists(proc.resolve(path));
        Files.createSymbolicLink(proc.resolve(path), Path.of(target));
    }

    private void process(int pid, String command, String namespace, String mounts, String cgroup) throws IOException {
        link(pid + "/ns/mnt", "mnt:[" + namespace + "]");
        link(pid + "/root", "/");
        link(pid + "/cwd", "/");
        link(pid + "/fd/0", "socket:[1]");
        Files.createDirectories(proc.resolve(pid + "/fdinfo"));
        Files.createDirectories(proc.resolve(pid + "/task"));
        for (var file : Map.of(
                        "comm",
                        command + "\n",
                        "mountinfo",
                        mounts,
                        "cgroup",
                        "0::" + cgroup + "\n",
                        "maps",
                        "",
                        "statm",
                        "9 9")
                .entrySet()) {
            Files.writeString(proc.resolve(pid + "/" + file.getKey()), file.getValue());
        }
    }

    private void open(int pid, int mount) throws IOException {
        link(pid + "/fd/3", "/any");
        Files.writeString(proc.resolve(pid + "/fdinfo/3"), "pos:\t0\nmnt_id:\t" + mount + "\n");
    }

    private HolderSearch findAt(long second) throws IOException {
        return finder.find(List.of("uid-a"), Mounts.parse(HOST), owner -> owner, Scene.at(second))
                .get("uid-a");
    }

    @Test
    void eachWayOfHoldingIsNamedWithItsOwnerAndNoOtherProcessIs() throws IOException {
        process(10, "backup", "host", HOST, "/../../system.slice/backup.service");
        open(10, 2);
        process(11, "bash", "host", HOST, "/user.slice/user-0.slice/session-3.scope");
        link("11/cwd", VOLUME + "/sub (deleted)");
        process(
                12,
                "tail",
                "shipper",
                CONTAINER.formatted("master:1 "),
                "/../../kubepods-pod" + SHIPPER.replace('-', '_') + ".slice/cri-1.scope");
        Files.writeString(proc.resolve("12/maps"), "1-2 r-xp 0 00:32 7    /logs/kubernetes.io~empty-dir/data/a b\n");
        process(13, "exporter", "private", PRIVATE, "/");
        open(13, 22);
        process(14, "exporter-child", "private", PRIVATE, "/");
        process(15, "idle", "shipper", CONTAINER.formatted("master:1 "), "/");
        process(16, "bystander", "host", HOST, "/");
        open(16, 3);
        link("16/cwd", VOLUME + "-other");

        Holder.Owner pod = new Holder.Owner(SHIPPER, "", "", "tail", "", "", "");
        assertThat(findAt(0))
                .isEqualTo(new HolderSearch(
                        List.of(
                                new Holder(
                                        10,
                                        "backup",
                                        Holder.Way.OPEN_FILE,
                                        VOLUME,
                                        Holder.Owner.ofUnit("backup.service")),
                                new Holder(
                                        11,
                                        "bash",
                                        Holder.Way.WORKING_DIRECTORY,
                                        VOLUME,
                                        Holder.Owner.ofUnit("session-3.scope")),
                                new Holder(12, "tail", Holder.Way.MAPPED_FILE, VOLUME, pod),
                                new Holder(13, "exporter", Holder.Way.MOUNT_COPY, VOLUME, pod)),
                        0,
                        ""));
    }

    @Test
    void manyWorkersOfOneProgramHideNoOtherHolder() throws IOException {
        for (int pid = 10; pid <= 90; pid++) {
            process(pid, "worker", "host", HOST, pid < 90 ? "/a.service" : "/b.service");
            open(pid, 2);
        }

        assertThat(findAt(0).holders()).extracting(Holder::pid).containsExactly(10, 90, 11, 12, 13);
        assertThat(findAt(0).omitted()).isEqualTo(76);
    }

    @Test
    void whatCouldNotBeSeenIsSaid() throws IOException {
        assertThat(findAt(0)).isEqualTo(new HolderSearch(List.of(), 0, ""));
        Files.delete(proc.resolve("1/ns/mnt"));
        assertThat(findAt(200).problem()).startsWith("1 of 2 processes cannot be read");
        Files.writeString(proc.resolve("1/statm"), "0 0");
        assertThat(findAt(400).problem()).as("a zombie holds nothing").isEmpty();
        Files.writeString(proc.resolve("2/comm"), "java\n");
        assertThat(findAt(600).problem()).contains("needs the host's PID namespace");
        finder = new HolderFinder(proc.resolve("none"), Duration.ofMinutes(1));
        assertThat(findAt(0).problem()).startsWith("cannot read");
        finder = new HolderFinder(proc, Duration.ZERO);
        assertThat(findAt(0).problem()).contains("took longer");
    }

    @Test
    void itSearchesAgainOnlyAfterTwoMinutes() throws IOException {
        findAt(0);
        open(2, 2);

        assertThat(findAt(119).holders()).isEmpty();
        assertThat(findAt(120).holders()).hasSize(1);
    }

    @Test
    void oddProcessesAreNamedOrPassedOverAndSpoilNothing() throws IOException {
        process(10, "jailed", "host", "", "/");
        link("10/root", "/var/empty");
        Files.writeString(proc.resolve("10/maps"), "1-2 r-xp 0 08:01 7    /a\rb/c\n");
        process(11, "jailed-inside", "host", "", "/");
        link("11/root", VOLUME + "/jail");
        process(12, "threaded", "host", HOST, "/");
        link("12/task/13/cwd", VOLUME);
        process(
                20,
                "own-container",
                "own",
                "30 9 0:9 / / rw - overlay o rw\n31 30 0:50 / /data rw - tmpfs t rw\n32 30 8:1 /k/pods/uid-a/containers/app/0a /dev/termination-log rw - ext4 /dev/a rw\n",
                "/");

        assertThat(findAt(0).problem()).isEmpty();
        assertThat(findAt(0).holders())
                .extracting(Holder::command)
                .containsExactly("jailed-inside", "threaded", "own-container");
        Files.delete(proc.resolve("11/statm"));
        assertThat(findAt(1).holders())
                .as("one that has ended is not named again")
                .hasSize(2);
    }

    @Test
    void twoPodsStacksOfOneVolumeAreToldApart() throws IOException {
        Mounts mounts = Mounts.parse(
                HOST + "4 2 0:50 / " + VOLUME + " rw - tmpfs t rw\n5 3 0:50 / /mnt/same-disk rw - tmpfs t rw\n");

        assertThat(mounts.placeOf(mounts.all().get(3)))
                .isEqualTo(mounts.placeOf(mounts.all().get(1)))
                .isNotEqualTo(mounts.placeOf(mounts.all().get(4)));
    }
}
