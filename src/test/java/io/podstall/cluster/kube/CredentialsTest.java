package io.podstall.cluster.kube;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import io.podstall.codec.Json;
import io.podstall.features.Modules;
import io.podstall.model.objects.ResourceKind;
import io.podstall.testing.Kubeconfigs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CredentialsTest {
    @TempDir
    Path directory;

    @AutoClose
    private final StubServer server = new StubServer();

    private Instant now = T0;

    private Lister lister(Object... user) throws IOException {
        Path file = Files.writeString(
                directory.resolve("config"), Kubeconfigs.json(Map.of("server", "unused"), Json.object(user)));
        Credential.Source credentials =
                Kubeconfig.find(file, null, Map.of(), directory).credentials();
        return new Lister(server.connection(credentials, () -> now), Query.of(ResourceKind.POD, null));
    }

    private List<String> tokensSent() {
        return server.requests().stream()
                .map(request -> request.getHeader("Authorization").replace("Bearer ", ""))
                .toList();
    }

    @Test
    void aTokenFileIsReadAgainEachMinuteAndAfterA401() throws IOException {
        server.answers(
                StubServer.list("1", ""), StubServer.list("1", ""), WireMock.status(401), StubServer.list("1", ""));
        Path token = Files.writeString(directory.resolve("token"), "first\n");
        Lister lister = lister("tokenFile", "token");
        lister.list(change -> {});
        Files.writeString(token, "second\n");
        now = at(61);
        lister.list(change -> {});
        Files.writeString(token, "third\n");
        lister.list(change -> {});
        assertThat(tokensSent()).containsExactly("first", "second", "second", "third");
    }

    @Test
    void aPluginRunsAgainOnlyWhenItsTokenExpires() throws IOException {
        server.answers(StubServer.list("1", ""), StubServer.list("1", ""), StubServer.list("1", ""));
        String script = "echo >>$RUNS; printf '{\"status\":{\"token\":\"t%s\",\"expirationTimestamp\":\"" + at(600)
                + "\"}}' $(wc -l <$RUNS)";
        Lister lister = lister(
                "exec",
                Json.object(
                        "command",
                        "sh",
                        "args",
                        List.of("-c", script),
                        "env",
                        List.of(Json.object("name", "RUNS", "value", directory.resolve("runs")))));
        for (int second : List.of(0, 500, 600)) {
            now = at(second);
            lister.list(change -> {});
        }
        assertThat(tokensSent()).containsExactly("t1", "t1", "t2");
    }

    @Test
    void aBrokenPluginIsNamedAndItsOutputIsNot() throws IOException {
        Lister lister = lister("exec", Json.object("command", "echo", "args", List.of("hunter2")));
        assertThatThrownBy(() -> lister.list(change -> {}))
                .hasMessageContaining("the credential plugin echo did not print a valid ExecCredential")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void inAPodTheServiceAccountIsUsed() throws IOException {
        for (String file : List.of("token", "ca.crt", "namespace")) {
            Files.writeString(directory.resolve(file), "the " + file);
        }
        Endpoint endpoint = Kubeconfig.find(
                null, null, Map.of("HOME", directory.toString(), "KUBERNETES_SERVICE_HOST", "fd00::1"), directory);
        assertThat(List.of(
                        endpoint.server(),
                        endpoint.namespace(),
                        endpoint.credentials().load(now).token()))
                .containsExactly("https://[fd00::1]:443", "the namespace", "the token");
    }

    @Test
    void thereIsNoDefaultAddress() {
        assertThatThrownBy(() -> Kubeconfig.find(null, null, Map.of("HOME", directory.toString()), directory))
                .hasMessageStartingWith("no cluster is configured");
        assertThatThrownBy(() -> Kubeconfig.find(null, null, Map.of("KUBECONFIG", directory + "/typo"), directory))
                .hasMessageStartingWith("KUBECONFIG names no file that exists");
    }

    private Endpoint endpoint(Map<String, ?> cluster, Map<String, ?> user, Map<String, String> environment)
            throws IOException {
        return Kubeconfig.find(
                Files.writeString(directory.resolve("config"), Kubeconfigs.json(cluster, user)),
                null,
                environment,
                directory);
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.example,,secret",
        "http://127.0.0.1:8001,,secret",
        "http://localhost,,secret",
        "http://api.example,,''",
        "http://127.0.0.1.example,,''",
        "http://localhost,http://proxy.example,''"
    })
    void aTokenLeavesTheMachineOnlyInTls(String url, String proxy, String token) throws IOException {
        assertThat(endpoint(Json.object("server", url, "proxy-url", proxy), Map.of("token", "secret"), Map.of())
                        .credentials()
                        .load(now)
                        .token())
                .isEqualTo(token);
    }

    @Test
    void aTokenBesideAPluginWins() throws IOException {
        Map<String, ?> user = Map.of("token", "given", "exec", Map.of("command", "false"));
        assertThat(endpoint(Map.of("server", "api"), user, Map.of())
                        .credentials()
                        .load(now)
                        .token())
                .isEqualTo("given");
    }

    @Test
    void allOfAnImpersonationIsSent() throws IOException {
        Map<String, ?> user = Map.of(
                "as",
                "zoë",
                "as-uid",
                "u1",
                "as-groups",
                List.of("g"),
                "as-user-extra",
                Map.of("example.com/scopes", List.of("a", "b")));
        server.answers(StubServer.list("1", ""));
        new Lister(
                        new Connection(
                                endpoint(Map.of("server", server.url()), user, Map.of()),
                                Modules.ALL.decoders(),
                                () -> now),
                        Query.of(ResourceKind.POD, null))
                .list(change -> {});

        LoggedRequest request = server.requests().get(0);
        assertThat(Stream.of("User", "Uid", "Group", "Extra-example.com%2Fscopes")
                        .map(name ->
                                request.header("Impersonate-" + name).values().size()))
                .containsExactly(1, 1, 1, 2);
    }

    @ParameterizedTest
    @CsvSource({"'out,in',IfAvailable,true", "'out,in',Never,false", "out,IfAvailable,false"})
    void aPluginIsToldOfTheTerminalAndTheCluster(String terminals, String mode, boolean interactive)
            throws IOException {
        Path told = directory.resolve("told");
        Map<String, ?> cluster = Map.of(
                "server",
                "https://api",
                "tls-server-name",
                "kube",
                "proxy-url",
                "http://proxy",
                "insecure-skip-tls-verify",
                true);
        Map<String, ?> exec = Map.of(
                "command",
                "sh",
                "interactiveMode",
                mode,
                "provideClusterInfo",
                true,
                "args",
                List.of("-c", "echo \"$KUBERNETES_EXEC_INFO\" >" + told + "; echo '{\"status\":{\"token\":\"t\"}}'"));

        endpoint(cluster, Map.of("exec", exec), Map.of("PODSTALL_TERMINALS", terminals))
                .credentials()
                .load(now);

        assertThat(Json.parse(Files.readString(told)).get("spec").value())
                .isEqualTo(Map.of("interactive", interactive, "cluster", cluster));
    }

    @Test
    void aPluginThatMustAskIsNotRunWithoutATerminal() throws IOException {
        Endpoint endpoint = endpoint(
                Map.of("server", "api"),
                Map.of("exec", Map.of("command", "true", "interactiveMode", "Always")),
                Map.of("PODSTALL_TERMINALS", ""));
        assertThatThrownBy(() -> endpoint.credentials().load(now)).hasMessageContaining("needs a terminal");
    }
}
