package io.podstall.codec;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;

/** Makes free text fit to hold and show: masked, and then cut to length. */
final class Messages {
    /** Shorter ones are quickly masked, and would crowd out the rest. */
    private static final int SHORTEST_CACHED = 256;

    private static final int MAX_CACHED_CHARACTERS = 2 << 20;

    /** On a bad day thousands of pods have the same long message, and masking it costs more than the rest of a pod. */
    private static final LoadingCache<String, String> CLEANED = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_CHARACTERS)
            .<String, String>weigher((text, cleaned) -> text.length())
            .executor(Runnable::run)
            .build(Messages::maskAndClip);

    private Messages() {}

    static String clean(String text) {
        // Protobuf spells out every message that is absent.
        if (text.isEmpty()) {
            return text;
        }
        // This cut only bounds the work. It is far from the two ends that are kept.
        String bounded = Text.clipCompactly(text, 16 * Value.MAX_MESSAGE_LENGTH);
        return bounded.length() < SHORTEST_CACHED ? maskAndClip(bounded) : CLEANED.get(bounded);
    }

    private static String maskAndClip(String text) {
        return Text.clipCompactly(Redaction.mask(text), Value.MAX_MESSAGE_LENGTH);
    }
}
