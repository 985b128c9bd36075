package io.podstall.kube;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Map;
import org.apiguardian.api.API;
import picocli.CommandLine;

/** Which standard streams are terminals. The launcher says; without it the JVM can only tell whether all are. */
@API(status = INTERNAL)
public final class Terminals {
    private Terminals() {}

    /** Takes in, out or err. */
    public static boolean isTerminal(String stream, Map<String, String> environment) {
        String terminals = environment.get("PODSTALL_TERMINALS");
        return terminals == null ? CommandLine.Help.Ansi.AUTO.enabled() : terminals.contains(stream);
    }
}
