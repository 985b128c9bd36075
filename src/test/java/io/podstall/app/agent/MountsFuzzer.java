package io.podstall.app.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A mount table is refused, or every line of it is kept: none may be dropped unseen. */
public final class MountsFuzzer {
    private MountsFuzzer() {}

    public static List<byte[]> seeds() {
        return List.of(
                "1 0 8:1 / / rw master:1 - ext4 /dev/a rw\n2 1 0:5 /a//deleted /k/pods/u/a\\040b\\040(deleted) rw - tmpfs t rw\n"
                        .getBytes(UTF_8));
    }

    public static void fuzzerTestOneInput(byte[] table) {
        String text = new String(table, UTF_8);
        try {
            Mounts mounts = Mounts.parse(text);
            assertThat(mounts.all()).isNotEmpty().hasSameSizeAs(text.split("\n"));
            assertThat(mounts.involving("u"))
                    .hasSizeLessThanOrEqualTo(mounts.all().size());
            assertThat(!mounts.propagateTo(Path.of("/k/pods"))
                            || Stream.of("master:", "shared:", "propagate_from:")
                                    .anyMatch(text::contains))
                    .isTrue();
        } catch (IOException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }
}
