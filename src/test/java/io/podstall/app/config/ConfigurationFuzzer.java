package io.podstall.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.Modules;
import io.podstall.model.util.BadInputException;
import java.util.List;

/** A configuration is read, or refused with the name of its file. */
public final class ConfigurationFuzzer {
    private ConfigurationFuzzer() {}

    public static List<byte[]> seeds() {
        return List.of("""
                detect: {orphanAfter: 1h30m, catalogue: [{cause: Own, stage: [image], patterns: ['a+(b|c)'], advice: x, blame: Node}]}
                remediate: {protectedNamespaces: [a], forceDeletePod: &rule {mode: enforce, perHour: 3}, retryCache: *rule}
                publish: {events: true, webhooks: ["http://a/b", {url: "https://c", secretFile: "/d\\u0041"}]}
                """.getBytes(UTF_8));
    }

    public static void fuzzerTestOneInput(byte[] file) {
        try {
            Configuration.parse("fuzz.yaml", new String(file, UTF_8), Modules.ALL);
        } catch (BadInputException refused) {
            assertThat(refused.getMessage()).startsWith("fuzz.yaml");
        }
    }
}
