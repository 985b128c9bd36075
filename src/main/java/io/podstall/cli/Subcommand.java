package io.podstall.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command under {@link Main}. It returns its exit code. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec command;

    /** The flags that every command shares. */
    final Main shared() {
        return (Main) command.root().userObject();
    }

    final PrintWriter err() {
        return command.commandLine().getErr();
    }
}
