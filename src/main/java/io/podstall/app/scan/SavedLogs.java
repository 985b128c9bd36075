package io.podstall.app.scan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.features.running.ProgramLog;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ends of the logs in the output of kubectl cluster-info dump. */
public final class SavedLogs {
    private static final Pattern START = Pattern.compile("==== START logs for container (\\S+) of pod (\\S+) ====");
    private static final String END = "==== END logs for container";
    private static final int MAX_BYTES = 16 << 20;
    private static final int MAX_LINE_LENGTH = 1000;

    private final Cache<String, String> kept = Caffeine.newBuilder()
            .maximumWeight(MAX_BYTES)
            .<String, String>weigher((key, text) -> Text.bytesHeld(text))
            .executor(Runnable::run)
            .build();
    private final Deque<String> lines = new ArrayDeque<>();
    private String pod = "";
    private String container = "";

    /** The predicate takes a pod's qualified name. */
    void accept(String line, Predicate<String> isWanted) {
        Matcher start = START.matcher(line);
        if (start.lookingAt()) {
            container = start.group(1);
            pod = start.group(2);
            lines.clear();
            return;
        }
        int end = line.indexOf(END);
        if (lines.size() == ProgramLog.MAX_LINES) {
            lines.removeFirst();
        }
        lines.add(Text.clipCompactly(end < 0 ? line : line.substring(0, end), MAX_LINE_LENGTH));
        if (end >= 0 && isWanted.test(pod)) {
            kept.put(pod + "/" + container, String.join("\n", lines));
        }
    }

    public Optional<String> of(Subject subject, String name) {
        return Optional.ofNullable(kept.getIfPresent(subject.qualifiedName() + "/" + name));
    }
}
