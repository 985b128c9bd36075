package io.podstall.app.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

final class Spelling {
    private Spelling() {}

    /** The candidate that takes the fewest edits to reach. */
    static String nearest(String word, List<String> candidates) {
        return Collections.min(candidates, Comparator.comparingInt(candidate -> distance(word, candidate)));
    }

    private static int distance(String a, String b) {
        return LevenshteinDistance.getDefaultInstance().apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
    }
}
