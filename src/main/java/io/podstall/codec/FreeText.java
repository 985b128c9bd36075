package io.podstall.codec;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;

/** Makes free text fit to hold and show: masked, and then cut to length. */
final class FreeText {
    /** Shorter ones are quickly masked, and would crowd out the rest. */
    private static final int SHORTEST_CACHED = 256;

    private static final int MAX_CACHED_CHARACTERS = 2 << 20;

    /**
     * Those that had nothing to mask, so that no credential stays in memory. On a bad day thousands of pods have the same long
     * message, and searching it costs more than the rest of a pod.
     */
    private static final Cache<String, String> HARMLESS = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_CHARACTERS)
            .<String, String>weigher((text, same) -> text.length())
            .executor(Runnable::run)
            .build();

    private FreeText() {}

    static String clean(String text) {
        // The first cut only bounds the work. It is far from the two ends that are kept.
        String bounded = Text.clipCompactly(text, 16 * Value.MAX_MESSAGE_LENGTH);
        return Text.clipCompactly(mask(bounded), Value.MAX_MESSAGE_LENGTH);
    }

    private static String mask(String text) {
        if (text.length() < SHORTEST_CACHED) {
            // Protobuf spells out every message that is absent.
            return text.isEmpty() ? text : Redaction.mask(text);
        }
        String known = HARMLESS.getIfPresent(text);
        if (known != null) {
            return known;
        }
        String masked = Redaction.mask(text);
        if (masked.equals(text)) {
            HARMLESS.put(text, text);
        }
        return masked;
    }
}
