package io.podstall.cli;

import io.podstall.app.scan.SavedInput;
import io.podstall.codec.Lines;
import io.podstall.codec.Texts;
import io.podstall.core.explain.Explainer;
import io.podstall.model.findings.Explanation;
import io.podstall.model.util.BadInputException;
import io.podstall.output.report.ExplanationReport;
import io.podstall.output.report.JsonReport;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Find known causes in pasted text: describe output, Events, bare messages or a kubelet's log.",
        footer = {
            "  kubectl describe pod web-1 | podstall explain",
            "  journalctl -u kubelet | podstall explain -o json",
            "  podstall explain ticket.txt"
        })
final class ExplainCommand extends Subcommand {
    @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: standard input.")
    private String file = "-";

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() {
        Explainer explainer = shared().configuration().explainer();
        if (file.equals("-") && Output.isTerminal("in")) {
            Main.say(err(), "paste the text, then press Ctrl-D");
        }
        Inputs.read(file, err(), bytes -> {
            Lines lines = new Lines(Texts.open(bytes));
            for (String line = lines.next(); line != null; line = lines.next()) {
                explainer.accept(line);
            }
        });
        if (explainer.sawNothing()) {
            throw new BadInputException(SavedInput.nameOf(file) + ": it is empty");
        }
        Explanation explanation = explainer.finish();
        output.print(explanation, List.of(), JsonReport::of, ExplanationReport::render);
        return Main.exitCode(!explanation.clues().isEmpty(), explanation.undecided());
    }
}
