package io.podstall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.core.engine.ModuleSet;
import io.podstall.features.Modules;
import io.podstall.testing.Daemon;
import io.podstall.testing.Shell;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs the command line without the jar. */
public final class Cli {
    private Cli() {}

    public static List<CommandLine> commands() {
        return Stream.concat(
                        Stream.of(Main.commandLine(Modules.ALL)),
                        Main.commandLine(Modules.ALL).getSubcommands().values().stream())
                .toList();
    }

    /** Runs a service in a JVM of its own, from the classes under test. */
    public static Daemon start(Path directory, String words, List<String> more) {
        ProcessBuilder command = new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName());
        command.command().addAll(List.of(words.split(" ")));
        command.command().addAll(more);
        return new Daemon(command.directory(directory.toFile()), directory);
    }

    public static Shell run(String... arguments) {
        return run(Modules.ALL, arguments);
    }

    public static Shell run(ModuleSet modules, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.run(modules, new PrintWriter(out), new PrintWriter(err), arguments);
        return new Shell(exitCode, out.toString(), err.toString());
    }

    /** Could not tell, said in one line. */
    static void assertRefused(Shell result, String message) {
        assertThat(result.exitCode()).as(result.toString()).isEqualTo(2);
        assertThat(result.err()).startsWith("podstall: ").contains(message).hasLineCount(1);
    }
}
