package io.podstall.cluster.kube;

import java.util.Map;
import picocli.CommandLine;

/**
 * Which standard streams are terminals, as the launcher says. picocli can only tell whether input and output both are,
 * and a credential plugin must be able to ask for a password while the output goes to a pipe.
 */
public final class Terminals {
    private Terminals() {}

    /** Takes in, out or err. */
    public static boolean isTerminal(String stream, Map<String, String> environment) {
        String terminals = environment.get("PODSTALL_TERMINALS");
        return terminals == null ? CommandLine.Help.Ansi.AUTO.enabled() : terminals.contains(stream);
    }
}
