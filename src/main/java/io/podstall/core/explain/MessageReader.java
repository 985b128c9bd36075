package io.podstall.core.explain;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.model.util.SecretValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks the modules what each message of a text means, and records the answers. */
final class MessageReader {
    /** A status that says enough on its own, wherever it is quoted. */
    static final Pattern STATUS =
            Pattern.compile("(?:Init:)?\\b(?:CrashLoopBackOff|ContainerCreating|PodInitializing|OOMKilled|Evicted)\\b");

    private static final int MAX_CACHED_LINES = 4096;
    private static final int LONGEST_CACHED_LINE = 2000;

    /**
     * A line of a log, without its time.
     *
     * @param shape the whole line with its digits zeroed, since the level and the source file also bear on its meaning
     */
    private record LogLine(List<PastedMessage> messages, String shape) {
        static LogLine of(List<PastedMessage> messages, String line) {
            char[] shape = line.toCharArray();
            for (int i = 0; i < shape.length; i++) {
                shape[i] = Character.isDigit(shape[i]) ? '0' : shape[i];
            }
            return new LogLine(messages, new String(shape));
        }
    }

    /** A kubelet logs the same lines every few seconds. */
    private final Cache<LogLine, List<Meaning>> known = Caffeine.newBuilder()
            .maximumSize(MAX_CACHED_LINES)
            .executor(Runnable::run)
            .build();

    private final List<PasteReader> readers;
    private final Clues clues;
    private final PastedObjects objects;
    private Meaning.@Nullable Fault commonplace;
    private int messagesRead;

    MessageReader(List<PasteReader> readers, Clues clues, PastedObjects objects) {
        this.readers = readers;
        this.clues = clues;
        this.objects = objects;
    }

    /** Takes the ways in which one wrapped message can be joined, the likeliest first. */
    void read(List<String> readings, boolean isLog) {
        messagesRead++;
        String line = readings.get(0);
        List<PastedMessage> messages = readings.stream()
                .map(reading -> PastedMessage.of(reading, isLog))
                .toList();
        List<Meaning> meanings = isLog && line.length() <= LONGEST_CACHED_LINE
                ? known.get(LogLine.of(messages, line), absent -> interpret(messages, line))
                : interpret(messages, line);
        meanings.forEach(this::record);
    }

    void finish(PastedCluster cluster) {
        readers.forEach(reader -> reader.finish(cluster));
        if (commonplace != null && messagesRead == 1 && objects.isEmpty() && clues.isEmpty()) {
            clues.add(commonplace);
        }
    }

    private List<Meaning> interpret(List<PastedMessage> messages, String line) {
        List<Meaning> meanings = new ArrayList<>();
        for (PastedMessage message : messages) {
            for (PasteReader reader : readers) {
                Optional<Meaning> meaning = reader.read(message);
                meaning.ifPresent(meanings::add);
                if (meaning.filter(Meaning::isConclusive).isPresent()) {
                    return meanings;
                }
            }
        }
        interpretUnclaimed(messages.get(0), line).ifPresent(meanings::add);
        return meanings;
    }

    private Optional<Meaning> interpretUnclaimed(PastedMessage message, String line) {
        Optional<String> reason = readers.stream()
                .flatMap(reader -> reader.eventReason(message).stream())
                .findFirst();
        if (reason.isPresent()) {
            return Optional.of(new Meaning.AsEvent(message.subject(), EventRow.of(reason.get(), message.text())));
        }
        Matcher quoted = STATUS.matcher(message.text());
        if (!message.isLog() && quoted.find()) {
            return Optional.of(new Meaning.AsStatus(message.subject(), quoted.group(), message.text()));
        }
        if (Trouble.isFatal(line)) {
            return Optional.of(new Meaning.Unexplained(SecretValues.mask(message.text())));
        }
        if (Trouble.isIn(line, message.isLog())) {
            return Optional.of(new Meaning.Unexplained(message.text()));
        }
        return message.isLog() && Trouble.isLoggedError(line)
                ? Optional.of(new Meaning.LoggedError(message.text()))
                : Optional.empty();
    }

    private void record(Meaning meaning) {
        if (meaning instanceof Meaning.Fault fault) {
            clues.add(fault);
        } else if (meaning instanceof Meaning.Symptom symptom) {
            clues.add(symptom.fault());
        } else if (meaning instanceof Meaning.Commonplace words) {
            commonplace = words.fault();
        } else if (meaning instanceof Meaning.Routine routine) {
            readers.forEach(reader -> reader.countRoutine(routine.message()));
        } else if (meaning instanceof Meaning.AsEvent event) {
            objects.add(objects.named(event.subject()), event.row());
        } else if (meaning instanceof Meaning.AsStatus quoted) {
            objects.named(quoted.subject()).row = PodRow.named(quoted.status(), quoted.text());
        } else if (meaning instanceof Meaning.Unexplained trouble) {
            clues.unexplained(trouble.text());
            clues.logged(trouble.text());
        } else if (meaning instanceof Meaning.LoggedError error) {
            clues.logged(error.text());
        }
    }
}
