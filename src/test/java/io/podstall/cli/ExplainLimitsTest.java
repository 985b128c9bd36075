package io.podstall.cli;

import static java.util.stream.Collectors.joining;

import io.podstall.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplainLimitsTest {
    @TempDir
    Path directory;

    private Shell explain(String text) throws IOException {
        return Cli.run(
                "explain", Files.writeString(directory.resolve("text"), text).toString());
    }

    @Test
    void aFileThatIsTooLargeIsRefused() throws IOException {
        Cli.assertRefused(explain("a\n".repeat((32 << 20) + 1)), "over the limit of 64 MiB");
    }

    @Test
    void aLineThatDoesNotEndIsRefused() throws IOException {
        Cli.assertRefused(explain("abc def ".repeat(300_000)), "a line is over the limit of 2 MiB");
    }

    @Test
    void moreEventsThanCanBeHeldAreRefused() throws IOException {
        String rows = IntStream.range(0, 50_001)
                .mapToObj(i -> "1s Normal Pulled pod/p" + i % 1000 + " done\n")
                .collect(joining());

        Cli.assertRefused(explain(rows), "its Events are over the limit of 50000");
    }
}
