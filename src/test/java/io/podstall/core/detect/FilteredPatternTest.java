package io.podstall.core.detect;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FilteredPatternTest {
    private static final List<String> ATOMS = List.of(
            "a",
            "B",
            "ab",
            " ",
            ".",
            "\\.",
            "\\d",
            "\\S",
            "\\b",
            "[a|)]",
            "[^\\]b]",
            "^",
            "$",
            "{a",
            "\\(",
            "é",
            "1",
            "(?i)",
            "\\x61",
            "\\Qa|\\E",
            "[[:alpha:]]",
            "[]a]");
    private static final List<String> REPEATS = List.of("", "", "", "", "?", "*", "+", "{0,2}", "{2}", "*?");

    private final Random random = new Random(1);

    private String pattern(int depth) {
        return Stream.generate(() -> Stream.generate(() -> piece(depth))
                        .limit(random.nextInt(4))
                        .collect(joining()))
                .limit(1 + random.nextInt(2))
                .collect(joining("|"));
    }

    private String piece(int depth) {
        String atom = depth > 0 && random.nextInt(4) == 0
                ? (random.nextBoolean() ? "(" : "(?:") + pattern(depth - 1) + ")"
                : ATOMS.get(random.nextInt(random.nextInt(8) == 0 ? ATOMS.size() : ATOMS.size() - 5));
        return atom + (atom.equals("(?i)") ? "" : REPEATS.get(random.nextInt(REPEATS.size())));
    }

    @Test
    void itFindsExactlyWhatRe2Does() {
        String letters = "aAb .1|({É]";
        int found = 0;
        for (int i = 0; i < 3000; i++) {
            String pattern = pattern(2);
            FilteredPattern filtered = new FilteredPattern(pattern);
            com.google.re2j.Pattern whole = Catalogue.compile(pattern);
            for (int j = 0; j < 10; j++) {
                String text = random.ints(random.nextInt(7), 0, letters.length())
                        .mapToObj(at -> letters.substring(at, at + 1))
                        .collect(joining());
                boolean expected = whole.matcher(text).find();
                assertThat(filtered.isFoundIn(text, text.toLowerCase(Locale.ROOT)))
                        .as("%s in \"%s\"", pattern, text)
                        .isEqualTo(expected);
                found += expected ? 1 : 0;
            }
        }
        assertThat(found).isBetween(3000, 27_000);
    }
}
