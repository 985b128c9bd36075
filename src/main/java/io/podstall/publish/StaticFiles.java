package io.podstall.publish;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The status page and the runbooks, read from the jar. They hold nothing of the cluster, so they need no token. */
final class StaticFiles {
    private static final Pattern PATH = Pattern.compile("/(?:[a-z]+\\.(html|css|js)|runbooks/[A-Za-z]+\\.(md))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "md", "text/plain");

    /** Should text from a cluster ever become markup, it still could neither run nor call out. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
            + "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private StaticFiles() {}

    /** Blocks. StaticHandler would first copy the file out of the jar, and there may be no writable directory. */
    static Optional<Reply> read(String requested) throws IOException {
        Matcher path = PATH.matcher(requested.equals("/") ? "/index.html" : requested);
        if (!path.matches()) {
            return Optional.empty();
        }
        try (InputStream file = StaticFiles.class.getResourceAsStream("page" + path.group())) {
            String type = TYPES.get(requireNonNullElse(path.group(1), path.group(2))) + "; charset=utf-8";
            return file == null
                    ? Optional.empty()
                    : Optional.of(new Reply(
                            200, type, Buffer.buffer(file.readAllBytes()), Map.of("Content-Security-Policy", POLICY)));
        }
    }
}
