package io.podstall.cluster.kube;

import java.util.Map;
import picocli.CommandLine;

/** Which standard streams are terminals. The launcher says; without it the JVM can only tell whether all are. */
public final class Terminals {
    private Terminals() {}

    /** Takes in, out or err. */
    public static boolean isTerminal(String stream, Map<String, String> environment) {
        String terminals = environment.get("PODSTALL_TERMINALS");
        return terminals == null ? CommandLine.Help.Ansi.AUTO.enabled() : terminals.contains(stream);
    }
}
