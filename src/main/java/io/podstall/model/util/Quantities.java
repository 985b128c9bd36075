package io.podstall.model.util;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Kubernetes' quantities, such as 250m and 2Gi. They are only compared and shown, so a double is exact enough. */
public final class Quantities {
    private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
    private static final List<String> DECIMAL = List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
    private static final Pattern QUANTITY =
            Pattern.compile("(\\d{1,20}(?:\\.\\d{0,20})?(?:[eE][+-]?\\d{1,2})?)([KMGTPE]i|[numkMGTPE]?)");

    /** Every pod has a few, and a cluster has few different ones. */
    private static final Cache<String, Double> PARSED =
            Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();

    private Quantities() {}

    /** Zero if it is no quantity. */
    public static double parse(String text) {
        return PARSED.get(text, Quantities::compute);
    }

    private static double compute(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        if (!quantity.matches()) {
            return 0;
        }
        String unit = quantity.group(2);
        double factor = unit.endsWith("i")
                ? Math.pow(1024, BINARY.indexOf(unit))
                : Math.pow(1000, DECIMAL.indexOf(unit) - DECIMAL.indexOf(""));
        return Double.parseDouble(quantity.group(1)) * factor;
    }

    /** As people write an amount of this resource. */
    public static String format(String resource, double amount) {
        if (resource.equals("memory") || resource.endsWith("storage") || resource.startsWith("hugepages")) {
            return formatBytes(amount);
        }
        long thousandths = Math.round(amount * 1000);
        return thousandths % 1000 == 0 ? Long.toString(thousandths / 1000) : thousandths + "m";
    }

    /** Rounded down to two decimals. */
    public static String formatBytes(double bytes) {
        int power = 0;
        while (power < BINARY.size() - 1 && bytes >= Math.pow(1024, power + 1)) {
            power++;
        }
        return BigDecimal.valueOf(bytes / Math.pow(1024, power))
                        .setScale(2, RoundingMode.DOWN)
                        .stripTrailingZeros()
                        .toPlainString()
                + BINARY.get(power);
    }
}
