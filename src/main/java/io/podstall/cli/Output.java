package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.cluster.kube.Terminals;
import io.podstall.codec.Json;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.output.report.JsonReport;
import io.podstall.output.report.LeadsReport;
import io.podstall.output.report.TableReport;
import io.podstall.output.report.Terminal;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The -o flag of the one-shot commands. */
final class Output {
    private static final int DEFAULT_WIDTH = 100;

    enum Format {
        TABLE,
        JSON
    }

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "table|json",
            order = 30,
            description = "Default: table.")
    private Format format = Format.TABLE;

    static Terminal terminal() {
        int width = isTerminal("out") ? new UsageMessageSpec().autoWidth(true).width() - 1 : DEFAULT_WIDTH;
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

    void print(FindingsView findingsView, Leads leads, String scope) {
        print(
                findingsView,
                findingsView.notExamined(),
                found -> LeadsReport.json(JsonReport.of(found), leads),
                (found, terminal) -> TableReport.render(found, leads, scope, terminal));
    }

    /** A table holds its own notes. Beside JSON they also go to stderr, where a person will see them. */
    <T> void print(T result, List<String> notes, Function<T, Object> json, BiFunction<T, Terminal, String> table) {
        PrintWriter out = command.commandLine().getOut();
        if (format == Format.JSON) {
            notes.forEach(note -> Main.say(command.commandLine().getErr(), "note: " + note));
            out.print(Json.pretty(json.apply(result)) + "\n");
        } else {
            out.print(table.apply(result, terminal()));
        }
        out.flush();
    }
}
