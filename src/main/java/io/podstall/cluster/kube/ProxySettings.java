package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.model.util.BadInputException;
import java.net.Authenticator;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The proxy that leads to a cluster. */
record ProxySettings(Proxy.Type type, String host, int port, String user, String password) {
    private static final int SOCKS_PORT = 1080;

    /** The error names the source and not the URL, which may hold a password. */
    static ProxySettings parse(String url, String source) {
        String scheme =
                url.contains("://") ? url.substring(0, url.indexOf("://")).toLowerCase(Locale.ROOT) : "http";
        String rest = url.replaceFirst("^[^/]*://", "");
        HttpUrl parsed = HttpUrl.parse("http://" + rest);
        boolean socks = scheme.equals("socks5") || scheme.equals("socks5h");
        if (parsed == null || !(socks || scheme.equals("http"))) {
            throw new BadInputException(source + " must be an http:// or socks5:// URL");
        }
        int port = socks && !rest.matches(".*:\\d+/?") ? SOCKS_PORT : parsed.port();
        return new ProxySettings(
                socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, parsed.host(), port, parsed.username(), parsed.password());
    }

    /** As Go reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Null if the server is reached directly. */
    static @Nullable ProxySettings fromEnvironment(HttpUrl server, Map<String, String> environment) {
        String name = server.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
        String url = variable(name, environment);
        boolean direct = url.isEmpty()
                || Hosts.isLoopback(server.host())
                || Stream.of(variable("NO_PROXY", environment).split(","))
                        .anyMatch(entry -> Hosts.matches(entry, server.host(), server.port()));
        return direct ? null : parse(url, name);
    }

    private static String variable(String name, Map<String, String> environment) {
        String value = environment.getOrDefault(name, "");
        return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
    }

    void applyTo(OkHttpClient.Builder client) {
        client.proxy(new Proxy(type, InetSocketAddress.createUnresolved(host, port)));
        if (user.isEmpty()) {
            return;
        }
        if (type == Proxy.Type.HTTP) {
            String header = "Proxy-Authorization";
            String value = Credentials.basic(user, password, UTF_8);
            client.proxyAuthenticator((route, refusal) -> refusal.request().header(header) != null
                    ? null
                    : refusal.request().newBuilder().header(header, value).build());
            // A request in plain HTTP goes to the proxy itself, and a write is never sent twice.
            client.addInterceptor(chain -> chain.proceed(
                    chain.request().isHttps()
                            ? chain.request()
                            : chain.request().newBuilder().header(header, value).build()));
            return;
        }
        // The JDK's SOCKS client has no other way to be given a password.
        Authenticator.setDefault(new Authenticator() {
            @Override
            protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                boolean ours = "SOCKS5".equals(getRequestingProtocol()) && getRequestingPort() == port;
                return ours ? new PasswordAuthentication(user, password.toCharArray()) : null;
            }
        });
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
