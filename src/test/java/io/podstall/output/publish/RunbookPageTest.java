package io.podstall.output.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunbookPageTest {
    private static Reply blind(String accept) throws IOException {
        return StaticFiles.read("/runbooks/PodstallBlind.md", accept).orElseThrow();
    }

    @Test
    void aBrowserGetsAPageUnderThePolicy() throws IOException {
        Reply reply = blind("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8");

        assertThat(reply.contentType()).startsWith("text/html");
        assertThat(reply.body().toString()).contains("<h2 id=\"diagnosis\">Diagnosis</h2>");
        assertThat(reply.headers()).containsEntry("Vary", "Accept").containsKey("Content-Security-Policy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "*/*",
                "text/markdown, text/html",
                "text/html;q=0, */*",
                "text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2"
            })
    void otherClientsGetTheMarkdown(String accept) throws IOException {
        Reply reply = blind(accept);

        assertThat(reply.contentType()).startsWith("text/plain");
        assertThat(reply.body().toString()).isEqualTo(Files.readString(Path.of("runbooks/PodstallBlind.md")));
    }

    @Test
    void rawHtmlStaysTextAndOnlySafeLinksAreKept() {
        String page = RunbookPage.render(
                "Test",
                "<iframe></iframe>\n\n<b>b</b> [a](JavaScript:x) [b](data:text/html,x) [c](https://example.org)");

        assertThat(page)
                .contains("&lt;iframe&gt;", "&lt;b&gt;", "href=\"https://example.org\"")
                .doesNotContain("<iframe", "<b>", "JavaScript:", "data:text");
    }
}
