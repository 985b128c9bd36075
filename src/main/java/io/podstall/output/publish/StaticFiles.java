package io.podstall.output.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The status page and the runbooks, read from the jar. They hold nothing of the cluster, so they need no token. */
final class StaticFiles {
    private static final Pattern PATH =
            Pattern.compile("/(?:[a-z]+\\.(?<type>html|css|js)|runbooks/(?<runbook>[A-Za-z]+)\\.md)");

    /** What a browser asks for when it opens a page. Java's HttpURLConnection also begins with text/html. */
    private static final Pattern BROWSER = Pattern.compile("(?i)\\s*text/html\\s*(?:$|,(?! image/gif))");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "md", "text/plain");

    /** Should text from a cluster ever become markup, it still could neither run nor call out. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
            + "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private StaticFiles() {}

    /** Blocks. StaticHandler would first copy the file out of the jar, and there may be no writable directory. */
    static Optional<Reply> read(String requested, String accept) throws IOException {
        Matcher path = PATH.matcher(requested.equals("/") ? "/index.html" : requested);
        if (!path.matches()) {
            return Optional.empty();
        }
        try (InputStream file = StaticFiles.class.getResourceAsStream("page" + path.group())) {
            if (file == null) {
                return Optional.empty();
            }
            String text = new String(file.readAllBytes(), UTF_8);
            String runbook = path.group("runbook");
            if (runbook == null) {
                return Optional.of(reply(path.group("type"), text));
            }
            Reply reply = BROWSER.matcher(accept).lookingAt()
                    ? reply("html", RunbookPage.render(runbook, text))
                    : reply("md", text);
            return Optional.of(reply.with("Vary", "Accept"));
        }
    }

    private static Reply reply(String type, String text) {
        return new Reply(
                200,
                TYPES.get(type) + "; charset=utf-8",
                Buffer.buffer(text),
                Map.of("Content-Security-Policy", POLICY));
    }
}
