package io.podstall.core.detect;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The ordered entries that map messages to causes. */
public final class Catalogue implements Classifier {
    public record Entry(StartCause cause, Set<StartStage> stages, List<String> patterns, boolean generic) {}

    private static final FilteredPattern SANDBOX_IMAGE = new FilteredPattern(
            "sandbox image|pull(ing)? image|docker://|pinging (container|docker) registry|ErrImagePull");

    private final List<Entry> entries;

    /** Prepared on first use: a healthy cluster needs none of them. */
    private final Map<Integer, List<FilteredPattern>> prepared = new ConcurrentHashMap<>();

    public Catalogue(List<Entry> entries) {
        this.entries = List.copyOf(entries);
    }

    /** RE2 runs in linear time, so no pattern and no message can stall the engine. */
    public static Pattern compile(String pattern) {
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE);
    }

    public List<Entry> entries() {
        return entries;
    }

    @Override
    public Match classify(StartStage stage, String reason, String message) {
        // Each layer of an error chain escapes the quotes of the one below.
        String text =
                reason + ": " + message.replace("\\", "").replace('\n', ' ').strip();
        String lowerCase = text.toLowerCase(Locale.ROOT);
        if (stage == StartStage.SANDBOX && SANDBOX_IMAGE.isFoundIn(text, lowerCase)) {
            Match match = firstMatch(StartStage.IMAGE, text, lowerCase);
            if (match.isKnown()) {
                return match;
            }
        }
        return firstMatch(stage, text, lowerCase);
    }

    @Override
    public Optional<StartCause> named(String cause) {
        return entries.stream()
                .map(Entry::cause)
                .filter(known -> known.name().equals(cause))
                .findFirst();
    }

    @Override
    public boolean failsPulls(String cause) {
        return entries.stream()
                .anyMatch(entry ->
                        entry.cause().name().equals(cause) && entry.stages().contains(StartStage.IMAGE));
    }

    private Match firstMatch(StartStage stage, String text, String lowerCase) {
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.stages().contains(stage)
                    && prepared.computeIfAbsent(i, this::patternsOf).stream()
                            .anyMatch(pattern -> pattern.isFoundIn(text, lowerCase))) {
                return new Match(entry.cause(), entry.generic(), i);
            }
        }
        return Match.NONE;
    }

    private List<FilteredPattern> patternsOf(int position) {
        return entries.get(position).patterns().stream()
                .map(FilteredPattern::new)
                .toList();
    }
}
