package io.podstall.model.objects;

import org.jspecify.annotations.Nullable;

/**
 * An empty key or effect stands for any.
 *
 * @param value null for any
 */
public record Toleration(String key, @Nullable String value, String effect) {
    boolean covers(Taint taint) {
        return (key.isEmpty() || key.equals(taint.key()))
                && (value == null || value.equals(taint.value()))
                && (effect.isEmpty() || effect.equals(taint.effect()));
    }
}
