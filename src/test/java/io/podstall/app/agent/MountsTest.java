package io.podstall.app.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MountsTest {
    private static final String TABLE = """
            1 0 8:1 / / rw - ext4 /dev/a rw
            2 1 8:1 /k /var/lib/kube\\040let rw master:4 - ext4 /dev/a rw
            3 2 8:1 /srv//deleted /var/lib/kube\\040let/pods/one/volumes/a\\040(deleted) rw - ext4 /dev/a rw
            4 1 8:1 /k/pods/two/volumes/b /mnt/borrowed rw - ext4 /dev/a rw
            5 1 8:1 /k /stacked rw shared:1 - ext4 /dev/a rw
            6 5 8:1 /k /stacked rw - ext4 /dev/a rw
            """;

    @Test
    void findsMountsInADirectoryAndMountsOfIt() throws IOException {
        Mounts mounts = Mounts.parse(TABLE);

        assertThat(mounts.involving("one")).containsExactly("/var/lib/kube let/pods/one/volumes/a");
        assertThat(mounts.involving("two")).containsExactly("/mnt/borrowed");
        assertThat(mounts.involving("on")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"/var/lib/kube let/pods,true", "/var/lib/kube let2/pods,false", "/stacked/pods,false"})
    void propagationIsThatOfTheTopmostMount(String path, boolean expected) throws IOException {
        assertThat(Mounts.parse(TABLE).propagateTo(Path.of(path))).isEqualTo(expected);
    }
}
