package io.podstall.cluster.kube;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxySettingsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "https://api.example.com       |                        | true",
                "http://api.example.com        |                        | false",
                "https://localhost:6443        |                        | false",
                "https://127.0.0.2             |                        | false",
                "https://[::1]                 |                        | false",
                "https://api.example.com       | *                      | false",
                "https://api.example.com       | a.org, Example.com     | false",
                "https://example.com           | example.com            | false",
                "https://example.com           | .example.com           | true",
                "https://api.example.com       | *.example.com          | false",
                "https://badexample.com        | example.com,           | true",
                "https://api.example.com:6443  | api.example.com:6443   | false",
                "https://api.example.com       | api.example.com:6443   | true",
                "https://10.96.0.1             | 10.96.0.0/12           | false",
                "https://10.112.0.1            | 10.96.0.0/12,0.1       | true",
                "https://[fd00::1]             | 10.0.0.0/8,fd00::/64   | false",
                "https://[fd00::1]:6443        | [fd00::1]:6443         | false"
            })
    void theEnvironmentIsReadAsGoReadsIt(String server, String noProxy, boolean proxied) {
        Map<String, String> environment =
                Map.of("https_proxy", "proxy:3128", "NO_PROXY", requireNonNullElse(noProxy, ""));
        assertThat(ProxySettings.fromEnvironment(HttpUrl.get(server), environment) != null)
                .isEqualTo(proxied);
    }

    @Test
    void aPasswordIsDecodedAndNeverShown() {
        ProxySettings proxy = ProxySettings.parse("socks5://me:p%40ss@gate", "proxy-url");
        assertThat(List.of(proxy.user(), proxy.password(), proxy.toString()))
                .containsExactly("me", "p@ss", "gate:1080");
        assertThatThrownBy(() -> ProxySettings.parse("https://me:secret@gate", "HTTPS_PROXY"))
                .hasMessage("HTTPS_PROXY must be an http:// or socks5:// URL");
    }
}
