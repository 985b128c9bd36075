package io.podstall.cli;

import io.podstall.model.util.BadInputException;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh.",
        footer = "  source <(podstall completion)")
final class CompletionCommand extends Subcommand {
    @Parameters(paramLabel = "bash|zsh", arity = "0..1", description = "One script serves both.")
    private String shell = "bash";

    @Override
    public Integer call() {
        if (!shell.equals("bash") && !shell.equals("zsh")) {
            throw new BadInputException("there is completion for bash and zsh, not " + shell);
        }
        CommandLine root = command.root().commandLine();
        command.commandLine().getOut().print(AutoComplete.bash(root.getCommandName(), root));
        return Main.NOTHING_FOUND;
    }
}
