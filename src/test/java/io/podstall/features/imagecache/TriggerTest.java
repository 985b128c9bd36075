package io.podstall.features.imagecache;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.model.objects.Names;
import io.podstall.testing.Fledged;
import io.podstall.testing.Manifest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TriggerTest {
    private final Manifest cache = Fledged.cache(FledgedDouble.NAMESPACE, "base", Map.of(), CacheCluster.APP);

    private static List<String> patches(Trigger trigger, Manifest cache) {
        return trigger.writeTo((ImageCache) cache.decoded()).steps().stream()
                .map(step -> Json.compact(step.fields()))
                .toList();
    }

    @Test
    void anAbsentAnnotationIsAddedInOnePatch() {
        assertThat(patches(Trigger.REFRESH, cache)).containsExactly("""
            {"annotations":{"kubefledged.io/refresh-imagecache":"podstall","podstall.io/purge-pending":null}}""");
    }

    @Test
    void aPurgeIsMarkedPendingWhileItsAnnotationIsOff() {
        assertThat(patches(Trigger.PURGE, cache.annotation(Names.PURGE_CACHE, "")))
                .containsExactly("""
                    {"annotations":{"kubefledged.io/purge-imagecache":null,"podstall.io/purge-pending":"true"}}""", """
                    {"annotations":{"kubefledged.io/purge-imagecache":"podstall","podstall.io/purge-pending":null}}""");
    }
}
