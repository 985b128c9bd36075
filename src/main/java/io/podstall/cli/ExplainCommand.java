package io.podstall.cli;

import io.podstall.app.scan.SavedInput;
import io.podstall.codec.Lines;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Texts;
import io.podstall.core.explain.Explainer;
import io.podstall.model.findings.Explanation;
import io.podstall.model.util.BadInputException;
import io.podstall.output.report.ExplanationReport;
import io.podstall.output.report.JsonReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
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
    /** Far more than people paste, and as much as a kubelet logs in days. */
    private static final int MAX_MEBIBYTES = 64;

    private static final int MAX_LINE_MEBIBYTES = 2;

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
            refuseIfTooLarge(file.equals("-") ? 0 : Files.size(Path.of(file)));
            feed(new Lines(Texts.open(bytes)), explainer);
        });

        if (explainer.sawNothing()) {
            throw new BadInputException(SavedInput.nameOf(file) + ": it is empty");
        }
        Explanation explanation = explainer.finish();
        output.print(explanation, List.of(), JsonReport::of, ExplanationReport::render);
        return Main.exitCode(!explanation.clues().isEmpty(), explanation.undecided());
    }

    /** A line is handed on only once it has ended, so that one that never does is refused before any work on it. */
    private static void feed(Lines lines, Explainer explainer) throws IOException {
        long all = 0;
        long inLine = 0;
        List<String> pieces = new ArrayList<>();
        for (String piece = lines.next(); piece != null; piece = lines.next()) {
            all += piece.length() + 1;
            refuseIfTooLarge(all);
            inLine = piece.length() + (lines.startsLine() ? 0 : inLine);
            if (inLine > MAX_LINE_MEBIBYTES << 20) {
                throw new MalformedException(
                        "a line is over the limit of " + MAX_LINE_MEBIBYTES + " MiB; podstall check -f reads JSON");
            }
            pieces.add(piece);
            if (lines.endsLine()) {
                pieces.forEach(explainer);
                pieces.clear();
            }
        }
        pieces.forEach(explainer);
        // The last entry can be the one that is too much.
        explainer.accept("");
    }

    private static void refuseIfTooLarge(long size) {
        if (size > MAX_MEBIBYTES << 20) {
            throw new MalformedException("it is over the limit of " + MAX_MEBIBYTES
                    + " MiB; give the part that matters, as with tail or grep");
        }
    }
}
