package io.podstall.deploy;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.testing.PodJson;
import io.podstall.testing.Shell;
import io.podstall.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the launcher keeps its archive of classes. Most of these give it a JVM that only notes how it was started. */
class LauncherIT {
    private static final String USES_ARCHIVE = "-XX:SharedArchiveFile=";
    private static final String BUILD = "--build-class-archive";
    private static final String JAVA = """
        #!/bin/sh
        for word; do
          case $word in -XX:ArchiveClassesAtExit=*)
            echo run >>"$JAVA_HOME/trainings"
            while [ -e "$JAVA_HOME/hold" ]; do sleep 0.05; done
            echo classes >"${word#*=}"
            exit "${TRAINING_EXITS:-0}"
          esac
        done
        echo "$@"
        cat
        """;

    @TempDir
    Path home;

    private final Map<String, String> environment = new HashMap<>();

    @BeforeEach
    void install() throws IOException {
        Path java = Files.writeString(Files.createDirectory(home.resolve("bin")).resolve("java"), JAVA);
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Files.createFile(home.resolve("trainings"));
        environment.putAll(Map.of(
                "HOME",
                home.toString(),
                "JAVA_HOME",
                home.toString(),
                "PODSTALL_JAR",
                Files.writeString(home.resolve("podstall.jar"), "jar").toString()));
    }

    private Shell launch(String input, String... arguments) {
        ProcessBuilder command = new ProcessBuilder("sh", "src/main/bin/podstall");
        command.command().addAll(List.of(arguments));
        command.environment().keySet().removeIf(name -> !name.equals("PATH"));
        command.environment().putAll(environment);
        return Shell.run(command, input);
    }

    private String started(String... arguments) {
        Shell shell = launch("", arguments);
        assertThat(shell.err()).isEmpty();
        return shell.ok();
    }

    private int trainings() throws IOException {
        return Files.readAllLines(home.resolve("trainings")).size();
    }

    private List<Path> archives() throws IOException {
        try (Stream<Path> all = Files.walk(home)) {
            return all.filter(file -> file.toString().endsWith(".jsa")).toList();
        }
    }

    private void awaitTheBuild() {
        Waiting.eventually(() -> assertThat(started("watch")).contains(USES_ARCHIVE));
    }

    /** The folder that is made before a build is started. */
    private Path tried() {
        environment.put("PODSTALL_CLASS_ARCHIVE", home.resolve("a.jsa").toString());
        return home.resolve("a.jsa.tried");
    }

    @Test
    void theFirstCommandStartsNoBuildAndTheSecondDoes() throws IOException {
        assertThat(launch("pasted", "explain").ok())
                .doesNotContain(USES_ARCHIVE)
                .endsWith("pasted");
        try (Stream<Path> cache = Files.walk(home.resolve(".cache/podstall/classes"))) {
            assertThat(cache).hasSize(2);
        }

        assertThat(started("check")).doesNotContain(USES_ARCHIVE);
        awaitTheBuild();
        assertThat(started("check")).contains(USES_ARCHIVE + archives().get(0));
        assertThat(trainings()).isOne();
    }

    @Test
    void noCommandWaitsForTheBuildNorDoesWhoeverReadsItsOutput() throws IOException {
        tried();
        Path hold = Files.createFile(home.resolve("hold"));
        ProcessBuilder piped = new ProcessBuilder("sh", "-c", "sh src/main/bin/podstall check 2>&1 3>&1 | cat");
        piped.environment().putAll(environment);
        try {
            assertThat(Shell.run(piped, "").ok()).endsWith("Main check");
            Waiting.eventually(() -> assertThat(home.resolve("trainings")).isNotEmptyFile());
            assertThat(started("check")).doesNotContain(USES_ARCHIVE);
        } finally {
            Files.delete(hold);
        }
        awaitTheBuild();
        assertThat(trainings()).isOne();
    }

    @Test
    void theServicesStartNoBuildAndTheAgentUsesNone() {
        Path tried = tried();
        assertThat(started("watch") + started("--context", "check", "watch") + started("agent"))
                .doesNotContain(USES_ARCHIVE);
        assertThat(tried).doesNotExist();

        started(BUILD);
        assertThat(started("check", "-n", "agent")).contains(USES_ARCHIVE).doesNotContain("-Xms12m");
        assertThat(started("watch")).contains(USES_ARCHIVE);
        assertThat(started("--context", "agent", "watch"))
                .contains(USES_ARCHIVE)
                .doesNotContain("-Xms12m");
        assertThat(started("agent")).doesNotContain(USES_ARCHIVE).contains("-Xms12m");
    }

    @Test
    void aBuildThatIsAskedForReplacesAnOutdatedArchive() throws IOException {
        tried();
        started(BUILD);
        started(BUILD);

        assertThat(trainings()).isEqualTo(2);
    }

    @Test
    void eachUpgradeGetsItsOwnAndOnlyThreeAreKept() throws IOException {
        Set<String> starts = new HashSet<>();
        for (int version = 1; version <= 5; version++) {
            Files.writeString(home.resolve("podstall.jar"), "jar".repeat(version));
            started(BUILD);
            starts.add(started("check"));
        }
        assertThat(starts).hasSize(5).allMatch(start -> start.contains(USES_ARCHIVE));
        assertThat(archives()).hasSize(3);
    }

    @Test
    void oneThatWasCutShortIsMadeAgain() throws IOException {
        started(BUILD);
        Files.writeString(archives().get(0), "cla");

        assertThat(started("check")).doesNotContain(USES_ARCHIVE);
        awaitTheBuild();
        assertThat(archives().get(0)).hasContent("classes");
    }

    @Test
    void aFileThatItDidNotMakeIsNeitherUsedNorReplaced() throws IOException {
        Path mine = Files.writeString(home.resolve("mine"), "precious");
        environment.put("PODSTALL_CLASS_ARCHIVE", mine.toString());

        assertThat(started("watch")).doesNotContain(USES_ARCHIVE);
        assertThat(launch("", BUILD).err()).contains("left alone");
        assertThat(mine).hasContent("precious");
    }

    @Test
    void aBuildThatFailedOrWasKilledIsTriedAgainAfterADay() throws IOException {
        Path tried = Files.createDirectory(tried());
        FileTime anHourAgo = FileTime.fromMillis((System.currentTimeMillis() / 1000 - 3600) * 1000);
        Files.setLastModifiedTime(tried, anHourAgo);
        started("check");
        assertThat(Files.getLastModifiedTime(tried)).isEqualTo(anHourAgo);

        Files.setLastModifiedTime(tried, FileTime.fromMillis(0));
        started("check");
        awaitTheBuild();
        assertThat(trainings()).isOne();
    }

    @Test
    void aBuildThatFailsSaysSoAndLeavesNoArchive() throws IOException {
        environment.put("TRAINING_EXITS", "1");

        Shell build = launch("", BUILD);
        assertThat(build.exitCode()).isEqualTo(2);
        assertThat(build.err()).contains("cannot build a class archive");
        assertThat(archives()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "HOME,/no/such/home",
        "HOME,''",
        "XDG_CACHE_HOME,/dev/null",
        "PODSTALL_CLASS_ARCHIVE,none",
        "PODSTALL_JAVA_OPTS,-XX:AOTCache=mine"
    })
    void doesWithoutWhereItCannotOrMayNotKeepOne(String name, String value) throws IOException {
        environment.put(name, value);

        assertThat(started("check")).doesNotContain(USES_ARCHIVE).endsWith("io.podstall.cli.Main check");
        assertThat(launch("", BUILD).exitCode()).isEqualTo(2);
        assertThat(trainings()).isZero();
    }

    @Test
    void aRealJvmStartsFromItAndAnswersTheSameIfItDoesNotFit() throws IOException {
        Path loaded = home.resolve("loaded");
        environment.putAll(Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "PODSTALL_JAR",
                "target/podstall.jar",
                "PODSTALL_JAVA_OPTS",
                "-Xlog:class+load:file=" + loaded));
        String pod =
                PodJson.pod("web").waiting("ErrImagePull", "manifest unknown").json();
        String[] check = {"check", "-f", "-", "--now", at(60).toString()};

        started(BUILD);
        Shell quick = launch(pod, check);
        assertThat(quick.out()).contains("ImageNotFound");
        assertThat(loaded).content().contains("CheckCommand source: shared objects file");

        Path archive = archives().get(0);
        byte[] other = Files.readAllBytes(archive);
        Arrays.fill(other, 0, 64, (byte) 7);
        Files.delete(archive);
        Files.write(archive, other);
        assertThat(launch(pod, check)).isEqualTo(quick);
    }
}
