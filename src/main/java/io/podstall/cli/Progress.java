package io.podstall.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import org.apache.commons.io.input.BoundedInputStream;

/** Says how far a large input has been read, on a line that it wipes afterwards. */
final class Progress implements AutoCloseable {
    private static final long STEP_BYTES = 16 << 20;

    private final long total;
    private final PrintWriter terminal;
    private long read;

    /** The total is 0 if it is not known. */
    Progress(long total, PrintWriter terminal) {
        this.total = total;
        this.terminal = terminal;
    }

    InputStream following(InputStream bytes) throws IOException {
        return BoundedInputStream.builder()
                .setInputStream(bytes)
                .setAfterRead(this::advance)
                .get();
    }

    private void advance(int count) {
        long before = read;
        read += Math.max(0, count);
        if (read / STEP_BYTES > before / STEP_BYTES) {
            show("reading: " + (read >> 20) + (total > 0 ? " of " + (total >> 20) : "") + " MiB");
        }
    }

    @Override
    public void close() {
        if (read >= STEP_BYTES) {
            show("");
        }
    }

    private void show(String text) {
        terminal.print("\r\033[K" + text);
        terminal.flush();
    }
}
