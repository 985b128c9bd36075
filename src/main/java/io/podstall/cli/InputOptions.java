package io.podstall.cli;

import io.podstall.app.scan.OneShotScan;
import io.podstall.app.scan.SavedInput;
import io.podstall.codec.Tree;
import io.podstall.model.util.Times;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags of the commands that scan a cluster once, or saved files. */
final class InputOptions {
    /** Past this age, pods that were merely starting when the input was saved begin to look stuck. */
    private static final Duration OLD_INPUT = Duration.ofMinutes(10);

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NS",
            order = 1,
            description = "The namespace to look at. Default: the context's, or with -f all.")
    private @Nullable String namespace;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            order = 3,
            description =
                    "Saved JSON or YAML, or a directory of it, to read instead of a cluster; - is stdin. May be repeated.")
    private List<String> files = new ArrayList<>();

    @Option(
            names = "--now",
            paramLabel = "TIME|latest",
            order = 4,
            converter = MomentConverter.class,
            description = "The moment to judge at: an RFC 3339 time, or the newest in the input. Default: the clock.")
    private @Nullable Instant now;

    @Nullable
    String namespace() {
        return Main.checkNamespace(namespace);
    }

    boolean isLive() {
        return files.isEmpty();
    }

    /** Reads the files, and returns the moment to judge them at. */
    Instant readFiles(OneShotScan scan, PrintWriter err, BiConsumer<String, Tree> onObject) {
        new SavedInput(scan, (file, reader) -> Inputs.read(file, err, reader), onObject).read(files);
        Instant clock = InstantSource.system().instant();
        if (now == null
                && Times.isKnown(scan.latest())
                && scan.latest().plus(OLD_INPUT).isBefore(clock)) {
            Main.say(
                    err,
                    "warning: the input is " + Times.format(Duration.between(scan.latest(), clock))
                            + " old but is judged as of now; --now latest judges it as of when it was saved");
        }
        return moment(scan, clock);
    }

    Instant moment(OneShotScan scan, Instant clock) {
        return now == null ? clock : Times.orElse(now, Times.orElse(scan.latest(), clock));
    }

    /** The newest time in the input is not known yet, so it reads as unknown. */
    static final class MomentConverter implements CommandLine.ITypeConverter<Instant> {
        @Override
        public Instant convert(String text) {
            if (text.equals("latest")) {
                return Times.UNKNOWN;
            }
            try {
                OffsetDateTime time = OffsetDateTime.parse(text);
                if (time.getYear() >= 2000 && time.getYear() <= 2200) {
                    return time.toInstant();
                }
            } catch (DateTimeParseException e) {
                // Reported below, with the form that is expected.
            }
            throw new CommandLine.TypeConversionException(
                    "--now must be \"latest\" or a time such as 2026-01-05T10:30:00Z, not \"" + text + "\"");
        }
    }
}
