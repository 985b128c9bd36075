package io.podstall.model.util;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Handling of text that came from a cluster or a file. */
public final class Text {
    private Text() {}

    /** Shortens from the middle, because an error chain names its subject first and its root cause last. */
    public static String clip(String text, int maxLength) {
        return clip(text, maxLength, "…");
    }

    /** For text that is kept in bulk. One character beyond Latin-1 doubles the bytes that the JVM holds for a string. */
    public static String clipCompactly(String text, int maxLength) {
        return clip(text, maxLength, "[...]");
    }

    /** The end of the text. */
    public static String tail(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        int start = text.length() - maxLength;
        return "[...]" + text.substring(Character.isLowSurrogate(text.charAt(start)) ? start + 1 : start);
    }

    public static int bytesHeld(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xff) {
                return 2 * text.length();
            }
        }
        return text.length();
    }

    private static String clip(String text, int maxLength, String mark) {
        if (text.length() <= maxLength) {
            return text;
        }
        int head = maxLength / 2;
        int tail = text.length() - (maxLength - head - mark.length());
        if (Character.isLowSurrogate(text.charAt(head))) {
            head--;
        }
        if (Character.isLowSurrogate(text.charAt(tail))) {
            tail++;
        }
        return text.substring(0, head) + mark + text.substring(tail);
    }

    /** One line that cannot move a cursor, change a colour or reorder what follows it. */
    public static String printable(String text) {
        StringBuilder line = new StringBuilder(text.length());
        text.codePoints().forEach(c -> {
            if (Character.isWhitespace(c)) {
                line.append(' ');
            } else if (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) {
                line.append(String.format("\\u%04x", c));
            } else {
                line.appendCodePoint(c);
            }
        });
        return line.toString();
    }

    /** As in "1 pod" and "2 pods". */
    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** The constant whose {@code toString} is the label. */
    public static <T extends Enum<T>> Optional<T> named(Class<T> type, String label) {
        return Arrays.stream(type.getEnumConstants())
                .filter(value -> value.toString().equals(label))
                .findFirst();
    }

    /** As in OutOfMemory for OUT_OF_MEMORY. */
    public static String camelCase(Enum<?> constant) {
        return Arrays.stream(constant.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(joining());
    }

    /** As one word of a shell command, so that advice can be pasted whatever a path holds. */
    public static String shellWord(String text) {
        return text.matches("[\\w/][\\w./~:@=+-]*") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    /** The first few, as in "a, b, c and 4 more". */
    public static String some(Collection<String> items, int limit) {
        String first = items.stream().limit(limit).collect(joining(", "));
        return items.size() > limit ? first + " and " + (items.size() - limit) + " more" : first;
    }
}
