package io.podstall.cli;

import java.util.Stack;
import picocli.CommandLine;

/** Reads the value of --logs, which may be left out even before another argument. */
final class LogLines implements CommandLine.IParameterConsumer {
    static final int USUAL = 5;
    private static final int MOST = 200;

    @Override
    @SuppressWarnings("JdkObsolete") // The library hands over a Stack.
    public void consumeParameters(
            Stack<String> arguments, CommandLine.Model.ArgSpec option, CommandLine.Model.CommandSpec command) {
        String given =
                !arguments.isEmpty() && arguments.peek().matches("-?\\d+") ? arguments.pop() : Integer.toString(USUAL);
        if (!given.matches("\\d{1,3}") || Integer.parseInt(given) > MOST) {
            throw new CommandLine.ParameterException(
                    command.commandLine(), "--logs must be a number of lines from 0 to " + MOST + ", not " + given);
        }
        option.setValue(Integer.parseInt(given));
    }
}
