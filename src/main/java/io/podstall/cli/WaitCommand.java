package io.podstall.cli;

import static java.util.Objects.requireNonNullElse;

import io.podstall.app.rollout.Rollout;
import io.podstall.app.rollout.RolloutWaiter;
import io.podstall.app.rollout.WaitReport;
import io.podstall.app.rollout.WaitResult;
import io.podstall.cluster.kube.Connection;
import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.Tree;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.util.BadInputException;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        description =
                "Follow a rollout. Exits 0 when it is done, 1 with the cause once waiting cannot help, and 2 at the timeout.",
        footer = {
            "  kubectl apply -f web.yaml && podstall wait deploy/web -n shop",
            "  podstall wait job/migrate --timeout 30m -o json"
        })
final class WaitCommand extends Subcommand {
    @Parameters(paramLabel = "TYPE/NAME", description = "deploy/, sts/, ds/, job/ or pod/.")
    private String argument = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            order = 1,
            description = "Default: the context's.")
    private @Nullable String namespace;

    @Option(names = "--timeout", paramLabel = "DURATION", order = 2, description = "Default: ${DEFAULT-VALUE}.")
    private String timeout = "10m";

    @Mixin
    private final Output output = new Output();

    @Override
    public Integer call() throws KubeException, InterruptedException {
        ObjectRef named = ObjectRef.parse(argument);
        if (!argument.contains("/") || Rollout.of(named.type(), new Tree(null)).isEmpty()) {
            throw new BadInputException(
                    "\"" + argument + "\" does not roll out; name a deploy/, sts/, ds/, job/ or pod/");
        }
        Duration limit = Durations.parse(timeout)
                .filter(duration -> !duration.isZero() && duration.toDays() < 366)
                .orElseThrow(() -> new BadInputException(
                        "--timeout must be a duration such as 90s or 10m, not \"" + timeout + "\""));
        Connection connection = shared().connection();
        ObjectRef object = named.in(requireNonNullElse(Main.checkNamespace(namespace), connection.defaultNamespace()));

        long began = System.nanoTime();
        AtomicReference<String> last = new AtomicReference<>();
        WaitResult result = new RolloutWaiter(connection, object, shared().configuration()).await(limit, now -> {
            String line = WaitReport.progress(now);
            if (!line.equals(last.getAndSet(line))) {
                Main.say(err(), Times.format(Duration.ofNanos(System.nanoTime() - began)) + ": " + object + " " + line);
            }
        });

        output.print(result, result.findingsView().notExamined(), WaitReport::json, WaitReport::render);
        return Main.exitCode(
                result.outcome() == WaitResult.Outcome.FAILED, result.outcome() == WaitResult.Outcome.TIMED_OUT);
    }
}
