package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.podstall.codec.FileErrors;
import io.podstall.codec.JsonMap;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Texts;
import io.podstall.codec.Tree;
import io.podstall.codec.Yamls;
import io.podstall.model.util.BadInputException;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Finds the cluster as kubectl does, except that it never falls back on a default address. */
final class Kubeconfig {
    static final Path SERVICE_ACCOUNT = Path.of("/var/run/secrets/kubernetes.io/serviceaccount");

    /** A cluster, user or context, with the file that its relative paths start from. */
    private record Entry(Tree fields, Path file) {
        Path directory() {
            return requireNonNull(file.toAbsolutePath().getParent());
        }

        InlineOrFile dataOrFile(String key) {
            if (fields.text(key + "-data").isEmpty()) {
                return pathOr(key, "");
            }
            try {
                return new InlineOrFile(
                        new String(Base64.getMimeDecoder().decode(fields.text(key + "-data")), UTF_8), null);
            } catch (IllegalArgumentException e) {
                throw new BadInputException(file + ": " + key + "-data is not base64", e);
            }
        }

        InlineOrFile pathOr(String key, String inline) {
            return new InlineOrFile(
                    inline, fields.text(key).isEmpty() ? null : directory().resolve(fields.text(key)));
        }
    }

    private final Map<Path, Tree> files = new LinkedHashMap<>();

    private Kubeconfig(List<Path> paths) {
        for (Path path : paths) {
            try (Reader text = Texts.open(Texts.bytesOf(path))) {
                files.put(path, new Tree(null));
                Yamls.forEachDocument(text, document -> files.put(path, document));
            } catch (IOException e) {
                throw FileErrors.unreadable("the kubeconfig " + path, e);
            } catch (MalformedException e) {
                throw new BadInputException(path + ": " + e.getMessage(), e);
            }
        }
    }

    static Endpoint find(
            @Nullable Path file, @Nullable String context, Map<String, String> environment, Path serviceAccount) {
        List<Path> paths = file != null ? List.of(file) : configuredPaths(environment);
        if (!paths.isEmpty()) {
            return new Kubeconfig(paths).endpoint(context, environment);
        }
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        if (host.isEmpty() || context != null) {
            throw new BadInputException("no cluster is configured: pass --kubeconfig, set KUBECONFIG or run in a pod; "
                    + "podstall demo needs no cluster");
        }
        return inCluster(host, environment, serviceAccount);
    }

    private static List<Path> configuredPaths(Map<String, String> environment) {
        String variable = environment.getOrDefault("KUBECONFIG", "");
        if (variable.isEmpty()) {
            Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".kube", "config");
            return Files.exists(home) ? List.of(home) : List.of();
        }
        List<Path> existing = Stream.of(variable.split(File.pathSeparator))
                .filter(name -> !name.isEmpty())
                .map(Path::of)
                .filter(Files::exists)
                .toList();
        if (existing.isEmpty()) {
            // Going on to the home configuration could reach another cluster than the one meant.
            throw new BadInputException("KUBECONFIG names no file that exists: " + variable);
        }
        return existing;
    }

    private static Endpoint inCluster(String host, Map<String, String> environment, Path serviceAccount) {
        String server = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
        return new Endpoint(
                server,
                readable(new InlineOrFile("", serviceAccount.resolve("ca.crt"))),
                true,
                "",
                ProxySettings.fromEnvironment(url(server, "KUBERNETES_SERVICE_HOST"), environment),
                InlineOrFile.credentials(
                        new InlineOrFile("", serviceAccount.resolve("token")), InlineOrFile.NONE, InlineOrFile.NONE),
                List.of(),
                read(new InlineOrFile("", serviceAccount.resolve("namespace"))).strip());
    }

    private Endpoint endpoint(@Nullable String chosenContext, Map<String, String> environment) {
        Tree context = entry("context", chosenContext != null ? chosenContext : currentContext())
                .fields();
        Entry cluster = entry("cluster", context.text("cluster"));
        Entry user = context.text("user").isEmpty()
                ? new Entry(new Tree(null), cluster.file())
                : entry("user", context.text("user"));
        String server = cluster.fields().text("server");
        String url = server.contains("://") ? server : "https://" + server;
        HttpUrl parsed = url(url, cluster.file() + ": the cluster's server");
        String proxyUrl = cluster.fields().text("proxy-url");
        ProxySettings proxy = proxyUrl.isEmpty()
                ? ProxySettings.fromEnvironment(parsed, environment)
                : ProxySettings.parse(proxyUrl, cluster.file() + ": proxy-url");
        InlineOrFile authority = readable(cluster.dataOrFile("certificate-authority"));
        // Like kubectl, which sends no credentials at all over plain HTTP, but for what never leaves the machine.
        boolean confidential = parsed.isHttps()
                || (Hosts.isLoopback(parsed.host()) && (proxy == null || Hosts.isLoopback(proxy.host())));
        return new Endpoint(
                url.replaceFirst("/+$", ""),
                authority,
                !cluster.fields().isTrue("insecure-skip-tls-verify"),
                cluster.fields().text("tls-server-name"),
                proxy,
                confidential ? credentials(user, cluster, environment) : now -> Credential.NONE,
                impersonation(user.fields()),
                context.text("namespace").isEmpty() ? "default" : context.text("namespace"));
    }

    private String currentContext() {
        return files.values().stream()
                .map(file -> file.text("current-context"))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElseThrow(() -> error("no current-context is set; pass --context"));
    }

    /** The first file that has the name wins. */
    private Entry entry(String kind, String name) {
        for (Map.Entry<Path, Tree> file : files.entrySet()) {
            for (Tree named : file.getValue().list(kind + "s")) {
                if (named.text("name").equals(name)) {
                    return new Entry(named.get(kind), file.getKey());
                }
            }
        }
        throw error("there is no " + kind + " named \"" + name + "\"");
    }

    private static HttpUrl url(String server, String source) {
        HttpUrl url = HttpUrl.parse(server);
        if (url == null) {
            throw new BadInputException(source + " is not a URL: \"" + server + "\"");
        }
        return url;
    }

    private static Credential.Source credentials(Entry user, Entry cluster, Map<String, String> environment) {
        boolean hasOwn = Stream.of("token", "tokenFile", "client-certificate", "client-certificate-data")
                .anyMatch(key -> !user.fields().text(key).isEmpty());
        // kubectl runs no plugin beside a credential that is given.
        if (user.fields().has("exec") && !hasOwn) {
            return new ExecPlugin(
                    user.fields().get("exec"),
                    user.directory(),
                    clusterInfo(cluster),
                    Terminals.isTerminal("in", environment));
        }
        if (user.fields().has("auth-provider") || user.fields().has("password")) {
            throw new BadInputException(user.file() + ": auth-provider and password are not supported; "
                    + "use a token, a client certificate or an exec plugin");
        }
        return InlineOrFile.credentials(
                user.pathOr("tokenFile", user.fields().text("token")),
                user.dataOrFile("client-certificate"),
                user.dataOrFile("client-key"));
    }

    /** What a plugin is told of the cluster, if it asks. */
    private static Map<String, @Nullable Object> clusterInfo(Entry cluster) {
        Tree fields = cluster.fields();
        Map<String, @Nullable Object> info = new LinkedHashMap<>();
        Stream.of("server", "tls-server-name", "proxy-url")
                .filter(key -> !fields.text(key).isEmpty())
                .forEach(key -> info.put(key, fields.text(key)));
        Stream.of("insecure-skip-tls-verify", "disable-compression")
                .filter(fields::isTrue)
                .forEach(key -> info.put(key, true));
        String authority = read(cluster.dataOrFile("certificate-authority"));
        if (!authority.isEmpty()) {
            info.put("certificate-authority-data", Base64.getEncoder().encodeToString(authority.getBytes(UTF_8)));
        }
        fields.list("extensions").stream()
                .filter(extension -> extension.text("name").equals("client.authentication.k8s.io/exec"))
                .forEach(extension -> info.put("config", extension.get("extension")));
        return info;
    }

    private static List<Map.Entry<String, String>> impersonation(Tree user) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        headers.add(Map.entry("Impersonate-User", user.text("as")));
        headers.add(Map.entry("Impersonate-Uid", user.text("as-uid")));
        headers.removeIf(header -> header.getValue().isEmpty());
        JsonMap.of(user.get("as-user-extra").value()).forEach((key, values) -> {
            String name = "Impersonate-Extra-" + URLEncoder.encode(key, UTF_8).replace("+", "%20");
            new Tree(values).list().forEach(value -> headers.add(Map.entry(name, value.text())));
        });
        user.list("as-groups").forEach(group -> headers.add(Map.entry("Impersonate-Group", group.text())));
        return List.copyOf(headers);
    }

    /** Fails now, rather than at the first request. */
    private static InlineOrFile readable(InlineOrFile source) {
        read(source);
        return source;
    }

    private static String read(InlineOrFile source) {
        try {
            return source.read();
        } catch (IOException e) {
            throw new BadInputException(FileErrors.describe(e), e);
        }
    }

    private BadInputException error(String problem) {
        return new BadInputException(
                files.keySet().stream().map(Path::toString).collect(Collectors.joining(", ")) + ": " + problem);
    }
}
