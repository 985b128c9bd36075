package io.podstall.testing;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that tests need. */
public final class Tools {
    private static final Path INSTALLED = Path.of(System.getProperty("user.home"), ".cache/podstall/kubernetes-1.34.3");
    private static final List<String> PACKAGES = List.of(
            "kubernetes-server=1.34.3",
            "kubernetes-node=1.34.3",
            "kubernetes-client=1.34.3",
            "etcd=3.4.16",
            "kubernetes-helm");

    private static boolean installTried;

    private Tools() {}

    /** The directories that hold the tools, as a value for PATH. */
    public static String path() {
        return Stream.of(System.getenv("K8S_BIN"), System.getenv("PATH"), INSTALLED + "/bin", "/usr/sbin", "/sbin")
                .filter(Objects::nonNull)
                .collect(joining(File.pathSeparator));
    }

    /** For a test that has declared the program's {@link Need}. */
    public static String require(String program) {
        return find(program)
                .orElseThrow(() -> new AssertionError(program + " is missing, and no @Needs names it"))
                .toString();
    }

    /** Installs Kubernetes first, if it is missing and there is a way. */
    static synchronized Optional<Path> findOrInstall(String program) {
        if (!installTried
                && find(program).filter(found -> !found.startsWith(INSTALLED)).isEmpty()) {
            installTried = true;
            find("micromamba").or(() -> find("conda")).ifPresent(Tools::installOnce);
        }
        return find(program);
    }

    /** Test JVMs run side by side, and none may use an installation that another is still making. */
    private static void installOnce(Path installer) {
        Path done = INSTALLED.resolve("complete");
        try (FileChannel lock = FileChannel.open(
                        Files.createDirectories(INSTALLED.getParent()).resolve("lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                FileLock held = lock.lock()) {
            if (!Files.exists(done) && install(installer)) {
                Files.createFile(done);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean install(Path installer) {
        List<String> command = new ArrayList<>(List.of(
                installer.toString(),
                "create",
                "-y",
                "-p",
                INSTALLED.toString(),
                "--override-channels",
                "-c",
                "conda-forge"));
        command.addAll(PACKAGES);
        System.err.println("Installing Kubernetes into " + INSTALLED);
        Shell result = Shell.run(new ProcessBuilder(command), "");
        System.err.print(result.err());
        return result.exitCode() == 0;
    }

    static Optional<Path> find(String program) {
        return Stream.of(path().split(File.pathSeparator))
                .map(directory -> Path.of(directory, program))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
