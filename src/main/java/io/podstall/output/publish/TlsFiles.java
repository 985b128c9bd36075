package io.podstall.output.publish;

import io.podstall.codec.FileErrors;
import io.podstall.model.util.BadInputException;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.impl.KeyStoreHelper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;

/** A server's certificate chain and key, in PEM. */
public record TlsFiles(Path certificate, Path key) {
    /** Blocks. Throws {@link BadInputException} unless the two are a pair. */
    PemKeyCertOptions read(Vertx vertx) {
        PemKeyCertOptions pair =
                new PemKeyCertOptions().setCertValue(bytesOf(certificate)).setKeyValue(bytesOf(key));
        boolean matches;
        try {
            matches = matches(pair.loadKeyStore(vertx));
        } catch (Exception e) {
            throw new BadInputException(this + " cannot be used: " + e.getMessage(), e);
        }
        if (!matches) {
            throw new BadInputException(this + " do not belong together");
        }
        return pair;
    }

    private static Buffer bytesOf(Path file) {
        try {
            return Buffer.buffer(Files.readAllBytes(file));
        } catch (IOException e) {
            throw FileErrors.unreadable(file, e);
        }
    }

    /** The JDK serves any certificate with any key of its type, and then fails every handshake. */
    private static boolean matches(KeyStore store) throws GeneralSecurityException {
        String alias = store.aliases().nextElement();
        PrivateKey secret = (PrivateKey) store.getKey(alias, KeyStoreHelper.DUMMY_PASSWORD.toCharArray());
        Signature signature = Signature.getInstance(
                switch (secret.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> secret.getAlgorithm();
                });
        signature.initSign(secret);
        byte[] proof = signature.sign();
        signature.initVerify(store.getCertificate(alias).getPublicKey());
        try {
            return signature.verify(proof);
        } catch (SignatureException ofAnotherSize) {
            return false;
        }
    }

    @Override
    public String toString() {
        return "the certificate " + certificate + " and the key " + key;
    }
}
