package io.podstall.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** etcd and kube-apiserver on loopback. With no kubelet and no controllers, objects stay as the test writes them. */
public final class ControlPlane extends Cluster {
    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    private final HttpClient client;

    public ControlPlane() {
        this(List.of());
    }

    /** With the controller manager and the scheduler too. */
    public static ControlPlane withScheduler() {
        return new ControlPlane(List.of("--scheduler"));
    }

    private ControlPlane(List<String> mode) {
        super(mode.toArray(String[]::new));
        try {
            KeyStore trusted = KeyStore.getInstance("PKCS12");
            trusted.load(null, null);
            trusted.setCertificateEntry(
                    "ca",
                    CertificateFactory.getInstance("X.509")
                            .generateCertificate(
                                    new ByteArrayInputStream(read("pki/ca.crt").getBytes(UTF_8))));
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(trusted);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, trust.getTrustManagers(), null);
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .sslContext(tls)
                    .build();
        } catch (IOException | GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public Answer http(String method, String url, String body, String... headers) {
        return Answer.of(client, method, url, body, headers);
    }

    public Path kubeconfig() {
        return directory.resolve("kubeconfig");
    }

    /** A kubeconfig whose user has the given fields. */
    public Path kubeconfig(String name, Object... user) {
        return write(
                name + ".kubeconfig",
                Kubeconfigs.json(
                        Json.object("server", read("server"), "certificate-authority", directory.resolve("pki/ca.crt")),
                        Json.object(user)));
    }

    /** The token of a new service account. Each grant reads like "get,list pods,leases.coordination.k8s.io". */
    public String account(String name, String... grants) {
        List<Object> rules = new ArrayList<>();
        for (String grant : grants) {
            for (String resource : grant.split(" ")[1].split(",")) {
                String[] parts = resource.split("\\.", 2);
                rules.add(Json.object(
                        "verbs",
                        List.of(grant.split(" ")[0].split(",")),
                        "resources",
                        List.of(parts[0]),
                        "apiGroups",
                        List.of(parts.length > 1 ? parts[1] : "")));
            }
        }
        create(new Manifest(RBAC, "ClusterRole", name).with("rules", rules));
        create(binding(name)
                .with("roleRef", Json.object("kind", "ClusterRole", "name", name))
                .with(
                        "subjects",
                        List.of(Json.object("kind", "ServiceAccount", "name", name, "namespace", "default"))));
        create(new Manifest("v1", "ServiceAccount", name).in("default"));
        return call("POST", "/api/v1/namespaces/default/serviceaccounts/" + name + "/token", "{}")
                .ok()
                .text("status", "token");
    }

    public static Manifest binding(String account) {
        return new Manifest(RBAC, "ClusterRoleBinding", account);
    }

    /** Creates the object and writes its status. */
    public Tree plant(Manifest object) {
        create(object);
        return report(object);
    }

    /** Leaves the pod terminating, with its status. One that has finished would go at once, so it is deleted first. */
    public PodJson stick(PodJson pod) {
        create(pod);
        delete(pod, 1);
        report(pod);
        return pod;
    }
}
