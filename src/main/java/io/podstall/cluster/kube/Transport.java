package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.credentials.ClientCertificateAuthentication;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Objects;
import java.util.regex.Pattern;
import okhttp3.ConnectionPool;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The official client's connection, with credentials that are renewed as they expire or are refused. */
final class Transport {
    /** An HTTP/2 connection that has died is noticed within two of these. */
    private static final Duration PING_INTERVAL = Duration.ofSeconds(10);

    private static final Pattern CERTIFICATE =
            Pattern.compile("(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----");
    private static final Pattern KEY = Pattern.compile("(?s)-----BEGIN ([A-Z ]*PRIVATE KEY)-----.*?-----END \\1-----");

    record Session(OkHttpClient client, Credential credential, String authorityPem) {}

    private final Endpoint endpoint;
    private final InstantSource clock;
    private final AwaitedCalls awaited = new AwaitedCalls();
    private @Nullable Session session;
    private boolean refused;
    private Instant rereadAuthorityAt = Instant.MIN;

    Transport(Endpoint endpoint, InstantSource clock) {
        this.endpoint = endpoint;
        this.clock = clock;
    }

    synchronized Session session() throws IOException {
        Session held = session;
        Instant now = clock.instant();
        Credential credential =
                held != null && !refused && now.isBefore(held.credential().renewAt()) ? held.credential() : load(now);
        String authority = held != null && now.isBefore(rereadAuthorityAt) ? held.authorityPem() : authority(held, now);
        // Certificates belong to the TLS connection, so new ones need a new client.
        OkHttpClient client = held != null
                        && held.credential().hasSameCertificate(credential)
                        && held.authorityPem().equals(authority)
                ? held.client()
                : client(credential, authority);
        session = new Session(client, credential, authority);
        refused = false;
        return session;
    }

    private Credential load(Instant now) throws IOException {
        Credential credential = endpoint.credentials().load(now);
        if (!credential.token().chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new IOException("the token holds a character that HTTP does not allow");
        }
        return credential;
    }

    /** A file that is caught while it is being replaced must neither cut podstall off nor widen what it trusts. */
    private String authority(@Nullable Session held, Instant now) throws IOException {
        rereadAuthorityAt = now.plus(InlineOrFile.REREAD);
        if (held == null) {
            return endpoint.authority().read();
        }
        try {
            String read = endpoint.authority().read();
            return blocks(CERTIFICATE, read).length == 0 ? held.authorityPem() : read;
        } catch (IOException e) {
            return held.authorityPem();
        }
    }

    /** The server's certificate was not trusted, and its authority may have been rotated. */
    synchronized void rereadAuthority() {
        rereadAuthorityAt = Instant.MIN;
    }

    synchronized void reconnect() {
        if (session != null) {
            OkHttpClient.Builder client = session.client().newBuilder().connectionPool(new ConnectionPool());
            session = new Session(client.build(), session.credential(), session.authorityPem());
        }
    }

    /** Reports that the server refused the session, and returns whether there is now another to try. */
    synchronized boolean renewAfterRefusal(Session used) throws IOException {
        refused |= used.equals(session);
        Credential renewed = session().credential();
        return !renewed.token().equals(used.credential().token()) || !renewed.hasSameCertificate(used.credential());
    }

    private OkHttpClient client(Credential credential, String authority) throws IOException {
        ClientBuilder builder = new ClientBuilder()
                .setApiClient(new ModelFreeClient())
                .setBasePath(endpoint.server())
                .setVerifyingSsl(endpoint.verifyTls())
                .setTlsServerName(endpoint.tlsServerName())
                .setPingInterval(PING_INTERVAL);
        if (!authority.isEmpty()) {
            builder.setCertificateAuthority(required(CERTIFICATE, authority, "the certificate authority"));
        }
        if (!credential.certificatePem().isEmpty()) {
            builder.setAuthentication(new ClientCertificateAuthentication(
                    required(CERTIFICATE, credential.certificatePem(), "the client certificate"),
                    required(KEY, credential.keyPem(), "the client key")));
        }
        try {
            OkHttpClient official = builder.build().getHttpClient();
            OkHttpClient.Builder client = official.newBuilder()
                    .followRedirects(false)
                    .eventListener(awaited)
                    .socketFactory(new RestingSockets(awaited));
            if (!endpoint.tlsServerName().isEmpty()) {
                client.sslSocketFactory(
                        new ServerNameSockets(official.sslSocketFactory(), endpoint.tlsServerName()),
                        requireNonNull(official.x509TrustManager()));
            }
            if (endpoint.proxy() != null) {
                endpoint.proxy().applyTo(client);
            }
            return client.build();
        } catch (RuntimeException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException("a certificate or key is not valid: " + cause.getMessage(), e);
        }
    }

    private static byte[] required(Pattern block, String pem, String what) throws IOException {
        byte[] found = blocks(block, pem);
        if (found.length == 0) {
            throw new IOException(what + " is missing, or is not in PEM");
        }
        return found;
    }

    /** The official client reads only a file's first block, which may be the curve's parameters or the other half of the pair. */
    private static byte[] blocks(Pattern block, String pem) {
        return block.matcher(pem)
                .results()
                .map(found -> found.group() + "\n")
                .collect(joining())
                .getBytes(UTF_8);
    }

    /** Skips registering a JSON adapter for each of some 750 generated models, none of which is used. */
    private static final class ModelFreeClient extends ApiClient {
        ModelFreeClient() {
            super(new OkHttpClient());
        }

        @Override
        protected void init() {
            verifyingSsl = true;
            authentications = new HashMap<>();
        }
    }
}
