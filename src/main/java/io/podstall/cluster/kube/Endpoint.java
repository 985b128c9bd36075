package io.podstall.cluster.kube;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a cluster is, and how to be let in.
 *
 * @param authority in PEM; empty to trust the JVM's authorities
 * @param impersonation the Impersonate-* headers
 * @param namespace the context's, or the pod's own
 */
record Endpoint(
        String server,
        InlineOrFile authority,
        boolean verifyTls,
        String tlsServerName,
        @Nullable ProxySettings proxy,
        Credential.Source credentials,
        List<Map.Entry<String, String>> impersonation,
        String namespace) {}
