package io.podstall.app.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.podstall.app.service.Source;
import io.podstall.codec.SavedObjects;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.features.Modules;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.NotSyncedReason;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The bundled recordings of real faults, each moved so that it ends a few minutes ago. */
public final class Recordings implements Source {
    private static final List<String> NAMES = List.of(
            "cache-socket",
            "missing-user",
            "start-failures",
            "busy-volume",
            "node-lost",
            "regression",
            "orphans",
            "cache-failed",
            "lifecycle",
            "workloads",
            "node-unreachable");

    /** Long enough for every threshold that a named cause has by default. */
    private static final Duration AGE = Duration.ofMinutes(3).plusSeconds(10);

    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z");

    private final Instant end;
    private volatile boolean delivered;

    public Recordings(Instant now) {
        this.end = now.minus(AGE).truncatedTo(ChronoUnit.SECONDS);
    }

    @Override
    public void start(Consumer<Change> sink, Meters meters) {
        Thread player = new Thread(() -> play(sink), "podstall-demo");
        player.setDaemon(true);
        player.start();
    }

    public void play(Consumer<Change> sink) {
        read(text(), sink);
        sink.accept(new Change.ListEnds(ResourceKind.NODE));
        delivered = true;
    }

    /** All of them, as one file of objects. */
    public String text() {
        return NAMES.stream().map(name -> endingAt(end, recording(name))).collect(joining());
    }

    /** One recording is played hours ago, and its pod is then let go, so that the history has something to show. */
    @Override
    public List<FindingsView> earlier(Engine.Settings settings) {
        Instant stuck = end.minus(Duration.ofHours(3));
        Instant released = stuck.plus(Duration.ofMinutes(110));
        Engine engine = new Engine(settings, Observer.NONE);
        read(endingAt(stuck, recording("finalizer")), engine::apply);
        engine.advanceTo(released);
        FindingsView before = engine.snapshot().findingsView();
        engine.pods(pod -> true).forEach(pod -> engine.apply(new Change.Remove(pod)));
        return List.of(before, engine.snapshot().findingsView());
    }

    private static void read(String objects, Consumer<Change> sink) {
        try {
            new SavedObjects(Modules.ALL.decoders(), sink).read(new ByteArrayInputStream(objects.getBytes(UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String recording(String name) {
        try (InputStream bytes = requireNonNull(Recordings.class.getResourceAsStream("demo/" + name + ".jsonl"))) {
            return new String(bytes.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String endingAt(Instant end, String recording) {
        Instant last = TIME.matcher(recording)
                .results()
                .map(time -> Instant.parse(time.group()))
                .reduce(Times.UNKNOWN, Times::latest);
        Duration shift = Duration.between(last, end);
        return TIME.matcher(recording).replaceAll(found -> {
            Instant time = Instant.parse(found.group());
            return (Times.isKnown(time) ? time.plus(shift) : time).toString();
        });
    }

    @Override
    public List<NotSyncedReason> notSynced() {
        return delivered ? List.of() : List.of(new NotSyncedReason("still playing the recordings", false));
    }
}
