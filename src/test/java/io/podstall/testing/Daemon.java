package io.podstall.testing;

import static io.podstall.testing.Waiting.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process that runs until the test ends it, with its output in a file. */
public class Daemon implements AutoCloseable {
    private static final AtomicInteger SERIAL = new AtomicInteger();

    private final Process process;
    private final Path log;

    public Daemon(ProcessBuilder command, Path directory) {
        log = directory.resolve("daemon-" + SERIAL.incrementAndGet() + ".log");
        try {
            process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public final String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the pattern in the output, and returns its first group. */
    public final String awaitLog(String pattern) {
        Pattern wanted = Pattern.compile(pattern);
        until(() -> !process.isAlive() || wanted.matcher(log()).find());
        Matcher found = wanted.matcher(log());
        assertThat(found.find()).as("%s in: %s", pattern, log()).isTrue();
        return found.group(Math.min(1, found.groupCount()));
    }

    public final long pid() {
        return process.pid();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public final int terminate() {
        process.destroy();
        return exitCodeWithin(Duration.ofSeconds(30));
    }

    public final int exitCodeWithin(Duration limit) {
        return process.onExit()
                .orTimeout(limit.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    /** Sends SIGKILL. */
    @Override
    public final void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
