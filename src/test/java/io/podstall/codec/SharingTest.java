package io.podstall.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Pod;
import io.podstall.testing.PodJson;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The shortcuts that save memory and time must never change a value. */
class SharingTest {
    private final Random random = new Random(1);

    @Test
    void aSymbolIsTheInternedTextWhateverElseHasItsSlot() {
        for (int i = 0; i < 20_000; i++) {
            String text = "é".repeat(random.nextInt(3) * 100) + random.nextInt(3000);
            byte[] framed = ("<" + text + ">").getBytes(UTF_8);
            assertThat(Symbols.of(framed, 1, framed.length - 1)).isSameAs(text.intern());
        }
    }

    @Test
    void aManagedFieldIsFoundExactlyWhereItsQuotedKeyIs() {
        List<String> parts = List.of("\"f:phase\"", "\"f:phase", "f:phase\"", "\"f:p", "\"", "hase", "e\"", "é", "{");
        FieldKey key = new FieldKey("phase");
        for (int i = 0; i < 20_000; i++) {
            String json = random.ints(random.nextInt(6), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            byte[] framed = ("\"" + json + "\"").getBytes(UTF_8);
            assertThat(key.isIn(framed, 1, framed.length - 1)).as(json).isEqualTo(json.contains("\"f:phase\""));
        }
    }

    @Test
    void anUpdatedPodKeepsItsValuesAndHoldsItsUidOnce() {
        Pod before = PodJson.pod("web").decoded();
        Pod after = PodJson.pod("web").running().decoded();

        assertThat(after.sharingWith(before)).isEqualTo(after).isNotEqualTo(before);
        assertThat(after.sharingWith(before).uid()).isSameAs(before.uid());
        assertThat(PodJson.pod("web").decoded().sharingWith(before)).isSameAs(before);
    }
}
