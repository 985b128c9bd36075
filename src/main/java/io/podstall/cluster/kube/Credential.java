package io.podstall.cluster.kube;

import io.podstall.model.util.Times;
import java.io.IOException;
import java.time.Instant;

/** What proves who podstall is, until it must be loaded again. Parts that are not used are empty. */
record Credential(String token, String certificatePem, String keyPem, Instant renewAt) {
    static final Credential NONE = new Credential("", "", "", Times.NEVER);

    interface Source {
        Credential load(Instant now) throws IOException;
    }

    Credential {
        token = token.strip();
    }

    boolean hasSameCertificate(Credential other) {
        return certificatePem.equals(other.certificatePem) && keyPem.equals(other.keyPem);
    }

    @Override
    public String toString() {
        return "Credential";
    }
}
