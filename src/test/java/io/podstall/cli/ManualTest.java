package io.podstall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.features.Modules;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.testing.Shell;
import io.podstall.testing.Shipped;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The manual's reference tables against the code. Metrics and causes have tests of their own. */
class ManualTest {
    private static String page(String name) throws IOException {
        return Files.readString(Path.of("docs", name + ".md"));
    }

    private static Stream<CommandLine> commands() {
        return Cli.commands().stream();
    }

    @Test
    void everyCommandAndFlagIsInItAndNoOther() throws IOException {
        assertThat(Shipped.matches(
                        "(?m)^\\| `([a-z][a-z-]*)[ `]", page("commands").split("## Exit")[0]))
                .isEqualTo(Main.commandLine(Modules.ALL).getSubcommands().keySet());
        assertThat(Shipped.matches("(?m)^\\| (?:`-\\w`, )?`(--[a-z-]+)", page("commands")))
                .hasSameElementsAs(commands()
                        .flatMap(command -> command.getCommandSpec().options().stream())
                        .map(option -> option.longestName())
                        .toList());
    }

    @Test
    void itsDefaultsAreTheDefaults() throws IOException {
        String block = page("configuration").split("```(yaml)?\n")[1];
        Configuration documented = Configuration.parse("configuration.md", block, Modules.ALL);
        Configuration defaults = Configuration.defaults(Modules.ALL);

        assertThat(List.of(documented.modules().values(), documented.repair(), documented.publish()))
                .isEqualTo(List.of(defaults.modules().values(), defaults.repair(), defaults.publish()));
        assertThat(Shipped.matches("(\\w+):", block))
                .containsAll(defaults.modules().values().keySet().stream()
                        .map(setting -> setting.path().replaceAll(".*\\.", ""))
                        .toList())
                .containsAll(Configuration.defaults(Modules.ALL).repair().repairTypes().stream()
                        .map(RepairType::toString)
                        .toList());
    }

    @Test
    void everyReasonForARefusalIsExplained() throws IOException {
        assertThat(Shipped.matches("(?m)^\\| `([A-Z]\\w+)`", page("remediation").split("## Reasons")[1]))
                .hasSameElementsAs(Stream.of(RefusalReason.values())
                        .map(RefusalReason::toString)
                        .toList());
    }

    @Test
    void everyCommandLineInItParses() throws IOException {
        StringBuilder text = new StringBuilder(Files.readString(Path.of("README.md")));
        for (File file : Stream.of("docs", "runbooks")
                .flatMap(folder -> Stream.of(new File(folder).listFiles()))
                .toList()) {
            text.append(file.getName().endsWith(".md") ? Files.readString(file.toPath()) : "");
        }
        commands().forEach(command -> text.append(command.getUsageMessage(CommandLine.Help.Ansi.OFF)));
        Set<String> lines = Shipped.matches(
                "(?m)(?:^ *|\\| )(?:\\./|kubectl )?podstall ((?:demo|check|why|explain|wait|repair|clear-nodes|watch|agent)\\b(?: [^|#&>\\n]*)?)(?:$| [|#&>])",
                text.toString());

        assertThat(lines).hasSizeGreaterThan(15);
        lines.stream()
                .filter(line -> !line.contains("["))
                .forEach(line ->
                        Main.commandLine(Modules.ALL).parseArgs(line.strip().split(" +")));
    }

    @Test
    void helpHasExamplesAndCompletionKnowsEveryCommand() {
        assertThat(commands())
                .allMatch(command ->
                        command.getUsageMessage(CommandLine.Help.Ansi.OFF).matches("(?s).*Examples:\n  .*podstall.*"));
        assertThat(Shell.run(
                                new ProcessBuilder("bash"),
                                Cli.run("completion").ok()
                                        + "\nCOMP_WORDS=(podstall check --all); COMP_CWORD=2; COMP_LINE='podstall check --all'; _complete_podstall; echo $COMPREPLY")
                        .ok())
                .isEqualTo("--all-namespaces");
    }
}
