package io.podstall.codec;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.objects.Pod;
import io.podstall.testing.PodJson;
import org.junit.jupiter.api.Test;

/** The shortcuts that save memory and time must never change a value. */
class SharingTest {
    @Test
    void aLongMessageIsHeldOnceUnlessItHasToBeMasked() {
        String message = "x".repeat(300) + " %s";

        assertThat(FreeText.clean(message.formatted("failed"))).isSameAs(FreeText.clean(message.formatted("failed")));
        assertThat(FreeText.clean(message.formatted("password=hunter2")))
                .isEqualTo(message.formatted("password=***"))
                .isEqualTo(FreeText.clean(message.formatted("password=hunter2")))
                .isNotSameAs(FreeText.clean(message.formatted("password=hunter2")));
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
