package io.podstall.cluster.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A token, certificate or key that a kubeconfig gives in place or as a file. */
record InlineOrFile(String inline, @Nullable Path file) {
    static final InlineOrFile NONE = new InlineOrFile("", null);

    /** Kubernetes rotates projected files well before they expire, and its own clients reread them this often. */
    static final Duration REREAD = Duration.ofMinutes(1);

    static Credential.Source credentials(InlineOrFile token, InlineOrFile certificate, InlineOrFile key) {
        return now -> new Credential(token.read(), certificate.read(), key.read(), now.plus(REREAD));
    }

    String read() throws IOException {
        if (file == null) {
            return inline;
        }
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new IOException("cannot read " + file + ": " + FileErrors.describe(e), e);
        }
    }

    @Override
    public String toString() {
        return "InlineOrFile";
    }
}
