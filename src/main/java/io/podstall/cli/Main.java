package io.podstall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.app.config.Configuration;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.core.engine.ModuleSet;
import io.podstall.features.Modules;
import io.podstall.model.objects.Names;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Text;
import io.podstall.output.publish.Address;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line. */
@Command(
        name = "podstall",
        description = "Says which pods are stuck or went backward, why, and whose fault it is.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        usageHelpAutoWidth = true,
        sortOptions = false,
        footerHeading = "%nExamples:%n",
        footer = {
            "  podstall demo",
            "  podstall check -A",
            "  podstall why web-1 -n shop",
            "  podstall wait deploy/web -n shop",
            "  kubectl describe pod web-1 | podstall explain"
        })
public final class Main {
    static final int NOTHING_FOUND = 0;
    static final int FOUND = 1;
    static final int COULD_NOT_TELL = 2;

    static final PrintWriter ERR = new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true);

    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            CheckCommand.class,
            WhyCommand.class,
            WaitCommand.class,
            ExplainCommand.class,
            RepairCommand.class,
            ClearNodesCommand.class,
            WatchCommand.class,
            AgentCommand.class,
            CompletionCommand.class);

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = 90,
            description =
                    "The cluster's kubeconfig. Default: KUBECONFIG, then ~/.kube/config, then the pod's service account.")
    private @Nullable Path kubeconfig;

    @Option(
            names = "--context",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 91,
            description = "The kubeconfig's context to use.")
    private @Nullable String context;

    @Option(
            names = "--config",
            paramLabel = "FILE",
            scope = ScopeType.INHERIT,
            order = 92,
            description = "podstall's configuration file.")
    private @Nullable Path config;

    private final ModuleSet modules;

    private Main(ModuleSet modules) {
        this.modules = modules;
    }

    public static void main(String[] args) {
        PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
        Thread.setDefaultUncaughtExceptionHandler(Main::crash);
        // No option has one of these types, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.exit(run(Modules.ALL, out, ERR, args));
    }

    /** Left alone, the JVM would exit with 1, which here means findings. */
    static void crash(Thread thread, Throwable e) {
        try {
            report(e, ERR);
        } finally {
            Runtime.getRuntime().halt(COULD_NOT_TELL);
        }
    }

    static int run(ModuleSet modules, PrintWriter out, PrintWriter err, String... args) {
        int exitCode = commandLine(modules, args)
                .setOut(out)
                .setErr(err)
                .setColorScheme(CommandLine.Help.defaultColorScheme(
                        Output.wantsColour() ? CommandLine.Help.Ansi.ON : CommandLine.Help.Ansi.OFF))
                .setParameterExceptionHandler(Main::reportUsage)
                .setExecutionExceptionHandler((e, command, parsed) -> report(e, err))
                .execute(args);
        out.flush();
        return exitCode;
    }

    /** Finding nothing is good news only if nothing that could hide a finding was missed. */
    static int exitCode(boolean found, boolean mayHaveMissed) {
        if (found) {
            return FOUND;
        }
        return mayHaveMissed ? COULD_NOT_TELL : NOTHING_FOUND;
    }

    /** Reading a command's annotations takes time, so where the first argument names one, the others are left out. */
    static CommandLine commandLine(ModuleSet modules, String... args) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> args.length > 0
                        && command != CompletionCommand.class
                        && command.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        CommandLine root = new CommandLine(new Main(modules));
        (named.isEmpty() ? COMMANDS : named).forEach(root::addSubcommand);
        return root.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Address.class, Main::address);
    }

    private static Address address(String text) {
        try {
            return Address.parse(text);
        } catch (BadInputException e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
        }
    }

    private static int reportUsage(ParameterException e, String[] args) {
        CommandLine command = e.getCommandLine();
        if (args.length == 0) {
            command.usage(command.getErr());
        } else {
            say(
                    command.getErr(),
                    e.getMessage() + " (see " + command.getCommandSpec().qualifiedName() + " --help)");
        }
        return COULD_NOT_TELL;
    }

    private static int report(Throwable e, PrintWriter err) {
        if (e instanceof BadInputException || e instanceof KubeException) {
            say(err, String.valueOf(e.getMessage()));
        } else if (e instanceof OutOfMemoryError) {
            say(err, "out of memory; allow more with -Xmx in PODSTALL_JAVA_OPTS");
        } else {
            say(err, "internal error, please report it: " + e);
            Stream.of(e.getStackTrace()).limit(20).forEach(frame -> err.println("\tat " + frame));
        }
        return COULD_NOT_TELL;
    }

    static void say(PrintWriter err, String line) {
        err.println("podstall: " + Text.printable(line));
        err.flush();
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "dev");
    }

    static @Nullable String checkNamespace(@Nullable String namespace) {
        if (namespace != null && !Names.isNamespace(namespace)) {
            throw new BadInputException("\"" + namespace + "\" is not a valid namespace name");
        }
        return namespace;
    }

    Configuration configuration() {
        return Configuration.read(config, modules);
    }

    /** For the agent, which classifies no message. */
    Configuration configurationWithoutCatalogue() {
        return Configuration.withoutCatalogue(config, modules);
    }

    Connection connection() {
        return Connection.to(kubeconfig, context, modules.decoders());
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"podstall " + version()};
        }
    }
}
