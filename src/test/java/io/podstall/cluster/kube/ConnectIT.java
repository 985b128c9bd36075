package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.podstall.codec.Json;
import io.podstall.features.Modules;
import io.podstall.model.objects.ResourceKind;
import io.podstall.output.publish.EventLoopThread;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Kubeconfigs;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemKeyCertOptions;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ways into a real API server that kubectl can take. */
@Needs(Need.CONTROL_PLANE)
class ConnectIT {
    private static final String SIGNED = "-CA pki/ca.crt -CAkey pki/ca.key -addext basicConstraints=CA:FALSE";

    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    @AutoClose
    private final EventLoopThread loop = new EventLoopThread();

    private final Vertx vertx = loop.context().owner();
    private final Map<String, Object> cluster =
            Json.object("server", CLUSTER.read("server"), "certificate-authority", "pki/ca.crt");
    private final List<String> seen = new CopyOnWriteArrayList<>();

    private static void inDirectory(String script) {
        CLUSTER.sh("cd " + CLUSTER.directory + "; " + script);
    }

    private Api api(Object... user) {
        return new Api(Connection.to(
                CLUSTER.write("connect.kubeconfig", Kubeconfigs.json(cluster, Json.object(user))),
                null,
                Modules.ALL.decoders()));
    }

    private static void assertGetsIn(Api api) throws KubeException {
        assertThat(api.read(ResourceKind.NAMESPACE, "", "default")).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat key >user.key; cat crt >user.crt",
                "cat crt key | tee user.key >user.crt",
                "cat key crt | sed 's/$/\\r/' | tee user.key >user.crt"
            })
    void aKeyMayFollowItsParametersOrShareAFile(String arrange) throws KubeException {
        inDirectory(
                "openssl ecparam -genkey -name prime256v1 -out key; openssl req -new -x509 -key key -subj /O=system:masters/CN=a "
                        + SIGNED + " -out crt; " + arrange);
        assertGetsIn(api("client-certificate", "user.crt", "client-key", "user.key"));
    }

    @Test
    void theServerNameIsSentAsSni() throws KubeException {
        inDirectory("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=front " + SIGNED
                + " -addext subjectAltName=DNS:kube.example -keyout front.key -out front.crt");
        PemKeyCertOptions pair = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(CLUSTER.read("front.crt")))
                .setKeyValue(Buffer.buffer(CLUSTER.read("front.key")));
        int port = loop.await(() -> vertx.createHttpServer(new HttpServerOptions()
                                .setSsl(true)
                                .setSni(true)
                                .setKeyCertOptions(pair))
                        .requestHandler(request -> request.response()
                                .end(Json.compact(
                                        Json.object("sni", request.connection().indicatedServerName()))))
                        .listen(0, "127.0.0.1"))
                .actualPort();
        cluster.putAll(Map.of("server", "https://127.0.0.1:" + port, "tls-server-name", "kube.example"));

        assertThat(api().fetch(Target.of(ResourceKind.NAMESPACE, "", "default")).text("sni"))
                .isEqualTo("kube.example");
    }

    @Test
    void aProxyIsGivenItsPasswordWithTheFirstRequest() throws KubeException {
        int upstream = URI.create(CLUSTER.read("server")).getPort();
        int port = loop.await(() -> vertx.createHttpServer()
                        .requestHandler(request -> {
                            seen.add(request.getHeader("Proxy-Authorization"));
                            request.pause();
                            vertx.createNetClient()
                                    .connect(upstream, "127.0.0.1")
                                    .onSuccess(
                                            server -> request.toNetSocket().onSuccess(client -> join(client, server)));
                        })
                        .listen(0, "127.0.0.1"))
                .actualPort();
        cluster.put("proxy-url", "http://me:p%40ss@127.0.0.1:" + port);

        assertGetsIn(api("token", CLUSTER.read("token")));
        assertThat(seen).containsExactly("Basic " + Base64.getEncoder().encodeToString("me:p@ss".getBytes(UTF_8)));
    }

    private static void join(NetSocket one, NetSocket other) {
        one.pipeTo(other);
        other.pipeTo(one);
    }

    @Test
    void aRotatedAuthorityIsReadAgainAndAnEmptiedFileChangesNothing() throws KubeException {
        inDirectory("openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=old -keyout old.key -out rotating.crt");
        cluster.put("certificate-authority", "rotating.crt");
        Api api = api("token", CLUSTER.read("token"));
        assertThatThrownBy(() -> assertGetsIn(api)).hasMessageContaining("TLS failed");

        CLUSTER.write("rotating.crt", "");
        assertThatThrownBy(() -> assertGetsIn(api)).hasMessageContaining("TLS failed");

        inDirectory("cat pki/ca.crt >rotating.crt");
        assertGetsIn(api);
    }
}
