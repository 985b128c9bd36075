package io.podstall.features.imagecache;

import io.podstall.codec.PodDecoderExtension;
import io.podstall.codec.Schema;
import io.podstall.codec.Value;
import io.podstall.model.objects.CacheController;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the flags of kube-fledged's controller from its pod. */
final class ControllerFlagsDecoder implements PodDecoderExtension {
    private static final String IMAGE = "kubefledged-controller";

    private static final Schema<Command> CONTAINER = new Schema<Command>()
            .field(2, "image", (command, value) -> command.image = value.text())
            .repeated(3, "command", (command, value) -> command.words.add(value.text()))
            .repeated(4, "args", (command, value) -> command.words.add(value.text()));
    private static final Schema<List<Command>> SPEC = new Schema<List<Command>>()
            .repeated(2, "containers", (all, value) -> all.add(value.read(CONTAINER, new Command())));

    private static final class Command {
        String image = "";
        final List<String> words = new ArrayList<>();
    }

    @Override
    public List<String> labels() {
        return List.of();
    }

    @Override
    public boolean appliesTo(Pod pod, Map<String, String> labels) {
        for (Container container : pod.containers()) {
            if (container.image().contains(IMAGE)) {
                return pod.traits().cacheJob() == null;
            }
        }
        return false;
    }

    @Override
    public Pod complete(Pod pod, Map<String, String> labels, Subject controller, @Nullable Value spec) {
        CacheController flags = Stream.ofNullable(spec)
                .flatMap(present -> present.read(SPEC, new ArrayList<>()).stream())
                .filter(command -> command.image.contains(IMAGE))
                .findFirst()
                .map(command -> flagsIn(String.join(" ", command.words)))
                .orElse(CacheController.UNKNOWN);
        return pod.with(pod.workload(), pod.traits().with(null, flags));
    }

    private static CacheController flagsIn(String line) {
        return new CacheController(
                duration("image-pull-deadline-duration", line, CacheController.DEFAULT_DEADLINE),
                duration("image-cache-refresh-frequency", line, CacheController.DEFAULT_REFRESH),
                valueOf("jobs-max-surge", line)
                        .filter(count -> count.matches("\\d{1,9}"))
                        .map(Integer::parseInt)
                        .orElse(0));
    }

    private static Optional<Duration> duration(String flag, String line, Duration unset) {
        return valueOf(flag, line).map(Durations::parseGo).orElse(Optional.of(unset));
    }

    /** Go takes one dash or two, and an equals sign or a space. The last mention wins. */
    private static Optional<String> valueOf(String flag, String line) {
        return Pattern.compile("(?:^|\\s)--?" + flag + "[= ]+[\"']?([^\\s\"']+)")
                .matcher(line)
                .results()
                .reduce((earlier, later) -> later)
                .map(found -> found.group(1));
    }
}
