package io.podstall.model.util;

/** The order of resource versions. */
public final class Versions {
    private Versions() {}

    /** False whenever either is not a plain decimal, since such versions have no order. */
    public static boolean isOlder(String version, String than) {
        if (!isDecimal(version) || !isDecimal(than)) {
            return false;
        }
        return version.length() == than.length() ? version.compareTo(than) < 0 : version.length() < than.length();
    }

    private static boolean isDecimal(String version) {
        return !version.isEmpty() && version.chars().allMatch(c -> c >= '0' && c <= '9');
    }
}
