package io.podstall.model.objects;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;

/** Amounts of cpu, memory and the like, by name: in cores, bytes or pieces. */
public record Resources(Map<String, Double> amounts) {
    public static final Resources NONE = new Resources(Map.of());
    public static final String PODS = "pods";

    public double of(String resource) {
        return amounts.getOrDefault(resource, 0.0);
    }

    public Resources plus(Resources other) {
        return merged(other, Double::sum);
    }

    /** Never below zero. */
    public Resources minus(Resources other) {
        Map<String, Double> left = new HashMap<>(amounts);
        left.replaceAll((resource, amount) -> Math.max(0, amount - other.of(resource)));
        return new Resources(Map.copyOf(left));
    }

    public Resources atLeast(Resources other) {
        return merged(other, Math::max);
    }

    private Resources merged(Resources other, BinaryOperator<Double> merge) {
        if (amounts.isEmpty() || other.amounts.isEmpty()) {
            return amounts.isEmpty() ? other : this;
        }
        Map<String, Double> all = new HashMap<>(amounts);
        other.amounts.forEach((resource, amount) -> all.merge(resource, amount, merge));
        return new Resources(Map.copyOf(all));
    }
}
