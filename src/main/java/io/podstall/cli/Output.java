package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.codec.Json;
import io.podstall.kube.Terminals;
import io.podstall.model.Assessment;
import io.podstall.report.JsonReport;
import io.podstall.report.TableReport;
import io.podstall.report.Terminal;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The -o flag of the one-shot commands. */
final class Output {
    private static final int DEFAULT_WIDTH = 100;

    enum Format {
        TABLE,
        JSON
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|json",
            order = 30,
            description = "Default: table.")
    private Format format = Format.TABLE;

    static Terminal terminal() {
        String columns = requireNonNullElse(System.getenv("COLUMNS"), "");
        int width = columns.matches("\\d{2,4}") ? Integer.parseInt(columns) - 1 : DEFAULT_WIDTH;
        return new Terminal(Math.max(50, Math.min(120, width)), wantsColour());
    }

    static boolean isTerminal(String stream) {
        return Terminals.isTerminal(stream, System.getenv());
    }

    static boolean wantsColour() {
        return isTerminal("out")
                && requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"));
    }

    void print(CommandLine command, Assessment assessment, String scope) {
        print(
                command,
                assessment.notExamined(),
                () -> JsonReport.of(assessment),
                terminal -> TableReport.render(assessment, scope, terminal));
    }

    /** A table holds its own notes. Beside JSON they also go to stderr, where a person will see them. */
    void print(CommandLine command, List<String> notes, Supplier<Object> json, Function<Terminal, String> table) {
        if (format == Format.JSON) {
            notes.forEach(note -> Main.say(command.getErr(), "note: " + note));
        }
        command.getOut().print(format == Format.JSON ? Json.pretty(json.get()) + "\n" : table.apply(terminal()));
        command.getOut().flush();
    }
}
