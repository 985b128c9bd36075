package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.Json;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.model.util.Times;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A kubeconfig's credential plugin. The official client can run one too, but with no time limit, and it drops the
 * expiry that the plugin reports.
 */
record ExecPlugin(Tree settings, Path directory, Map<String, ?> cluster, boolean hasTerminal)
        implements Credential.Source {
    /** Long enough for a person to sign in through a browser. */
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    private static final Duration RENEW_EARLY = Duration.ofSeconds(10);
    private static final int MAX_OUTPUT_BYTES = 1 << 20;

    private boolean isInteractive() {
        return hasTerminal && !settings.text("interactiveMode").equals("Never");
    }

    @Override
    public Credential load(Instant now) throws IOException {
        try {
            Tree status = Json.parse(run()).get("status");
            String expiry = status.text("expirationTimestamp");
            if (status.text("token").isEmpty()
                    && status.text("clientCertificateData").isEmpty()) {
                throw failure("gave neither a token nor a certificate");
            }
            return new Credential(
                    status.text("token"),
                    status.text("clientCertificateData"),
                    status.text("clientKeyData"),
                    expiry.isEmpty()
                            ? Times.NEVER
                            : OffsetDateTime.parse(expiry).toInstant().minus(RENEW_EARLY));
        } catch (MalformedException | DateTimeParseException e) {
            // The parser's message could quote the credential.
            throw failure("did not print a valid ExecCredential");
        }
    }

    private String run() throws IOException {
        if (!hasTerminal && settings.text("interactiveMode").equals("Always")) {
            throw failure("needs a terminal, and standard input is none");
        }
        Process process;
        try {
            process = command().start();
        } catch (IOException e) {
            throw failure(("cannot be run; is it installed? " + settings.text("installHint")).strip());
        }
        FutureTask<byte[]> output =
                new FutureTask<>(() -> process.getInputStream().readNBytes(MAX_OUTPUT_BYTES));
        Thread reader = new Thread(output, "podstall-exec-plugin");
        reader.setDaemon(true);
        reader.start();
        try {
            process.getOutputStream().close();
            if (!process.waitFor(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
                throw failure("did not finish within " + Times.format(TIME_LIMIT));
            }
            if (process.exitValue() != 0) {
                throw failure("failed with exit code " + process.exitValue());
            }
            return new String(output.get(TIME_LIMIT.toSeconds(), TimeUnit.SECONDS), UTF_8);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        } catch (ExecutionException | TimeoutException e) {
            throw failure("did not finish its output");
        } finally {
            process.destroyForcibly();
        }
    }

    private ProcessBuilder command() {
        String program = settings.text("command");
        List<String> words = new ArrayList<>(
                List.of(program.contains("/") ? directory.resolve(program).toString() : program));
        settings.list("args").forEach(argument -> words.add(argument.text()));
        // Plugins print their sign-in prompts to stderr.
        ProcessBuilder command = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
        if (isInteractive()) {
            command.redirectInput(ProcessBuilder.Redirect.INHERIT);
        }
        settings.list("env")
                .forEach(variable -> command.environment().put(variable.text("name"), variable.text("value")));
        Map<String, @Nullable Object> spec = Json.object("interactive", isInteractive());
        if (settings.isTrue("provideClusterInfo")) {
            spec.put("cluster", cluster);
        }
        Object info = Json.object("apiVersion", settings.text("apiVersion"), "kind", "ExecCredential", "spec", spec);
        command.environment().put("KUBERNETES_EXEC_INFO", Json.compact(info));
        return command;
    }

    private IOException failure(String what) {
        return new IOException("the credential plugin " + settings.text("command") + " " + what);
    }

    @Override
    public String toString() {
        return "ExecPlugin " + settings.text("command");
    }
}
