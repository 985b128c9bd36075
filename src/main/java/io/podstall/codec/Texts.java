package io.podstall.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.XmlStreamReader;

/** Bytes as text, however they were saved: gzipped or not, in UTF-8 or in the encoding that a byte order mark names. */
public final class Texts {
    private static final int BUFFER_BYTES = 64 << 10;
    private static final int TAR_MAGIC_AT = 257;
    private static final int SNIFF_BYTES = TAR_MAGIC_AT + 5;

    private Texts() {}

    /** The usual stream seeks to learn how much is left, which a pipe, as from a shell's process substitution, refuses. */
    public static InputStream bytesOf(Path file) throws IOException {
        return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)
                ? new FileInputStream(file.toFile())
                : Files.newInputStream(file);
    }

    /** Throws {@link MalformedException} for an archive or other binary data. */
    public static Reader open(InputStream source) throws IOException {
        BufferedInputStream bytes = new BufferedInputStream(source, BUFFER_BYTES);
        String head = peek(bytes);
        if (head.startsWith("\u001f\u008b")) {
            bytes = new BufferedInputStream(new GZIPInputStream(bytes, BUFFER_BYTES), BUFFER_BYTES);
            head = peek(bytes);
        }
        if (head.startsWith("PK\3\4") || head.startsWith("ustar", TAR_MAGIC_AT)) {
            throw new MalformedException("it is an archive; unpack it, and name the directory");
        }
        XmlStreamReader text = XmlStreamReader.builder().setInputStream(bytes).get();
        if (head.indexOf(0) >= 0 && text.getEncoding().equals(UTF_8.name())) {
            throw new MalformedException(
                    "it is not text in UTF-8, or in UTF-16 with a byte order mark, plain or gzipped");
        }
        return text;
    }

    private static String peek(BufferedInputStream bytes) throws IOException {
        bytes.mark(SNIFF_BYTES);
        String head = new String(bytes.readNBytes(SNIFF_BYTES), StandardCharsets.ISO_8859_1);
        bytes.reset();
        return head;
    }
}
