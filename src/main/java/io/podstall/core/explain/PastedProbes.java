package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.objects.Probes;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a container's probes and ports as describe prints them. */
final class PastedProbes {
    private static final Pattern TIMING = Pattern.compile(
            "delay=(\\d{1,6})s\\s+(?:timeout=(\\d{1,6})s\\s+)?period=(\\d{1,6})s.{0,40}#failure=(\\d{1,6})");
    private static final Pattern HTTP = Pattern.compile("http-get (https?)://([^:/\\s]*):([\\w-]+)([^?\\s]{0,100})");
    private static final Pattern SOCKET = Pattern.compile("(tcp-socket|grpc) (?:<pod>)?([^:\\s]*):([\\w-]+)");
    private static final Pattern EXEC = Pattern.compile("exec \\[([^\\s\\]]{0,100})");
    private static final Pattern PORT = Pattern.compile("(\\d{1,5})/\\w+(?: \\(([\\w-]+)\\))?");
    private static final int MAX_PORTS = 32;

    private PastedProbes() {}

    /** A line that was cut short gets Kubernetes' default timing. */
    static ProbeSpec probe(String text) {
        Matcher http = HTTP.matcher(text);
        if (http.lookingAt()) {
            return timed(
                    http.group(1).equals("https") ? ProbeSpec.Protocol.HTTPS : ProbeSpec.Protocol.HTTP,
                    portIn(http),
                    http.group(4),
                    text);
        }
        Matcher socket = SOCKET.matcher(text);
        if (socket.lookingAt()) {
            return timed(
                    socket.group(1).equals("grpc") ? ProbeSpec.Protocol.GRPC : ProbeSpec.Protocol.TCP,
                    portIn(socket),
                    "",
                    text);
        }
        Matcher exec = EXEC.matcher(text);
        return timed(ProbeSpec.Protocol.EXEC, "", exec.lookingAt() ? exec.group(1) : "", text);
    }

    static Map<String, String> ports(String text) {
        return PORT.matcher(text)
                .results()
                .limit(MAX_PORTS)
                .collect(Collectors.toMap(
                        port -> port.group(1),
                        port -> requireNonNullElse(port.group(2), ""),
                        (first, second) -> first));
    }

    /** Before 1.34, describe does not print the names of ports. Where there is one port, any name can only be its. */
    static Probes of(
            @Nullable ProbeSpec liveness,
            @Nullable ProbeSpec readiness,
            @Nullable ProbeSpec startup,
            Map<String, String> ports) {
        Optional<String> name = Stream.of(liveness, readiness, startup)
                .flatMap(Stream::ofNullable)
                .map(ProbeSpec::port)
                .filter(port -> !port.matches("\\d*"))
                .findFirst();
        boolean namesOnlyPort = name.isPresent() && ports.size() == 1 && ports.containsValue("");
        return new Probes(
                liveness,
                readiness,
                startup,
                namesOnlyPort ? Map.of(ports.keySet().iterator().next(), name.get()) : ports);
    }

    private static String portIn(Matcher address) {
        return address.group(2).isEmpty() ? address.group(3) : "";
    }

    private static ProbeSpec timed(ProbeSpec.Protocol protocol, String port, String target, String text) {
        Matcher timing = TIMING.matcher(text);
        if (!timing.find()) {
            return new ProbeSpec(
                    protocol, port, target, Duration.ZERO, Duration.ofSeconds(1), Duration.ofSeconds(10), 3);
        }
        return new ProbeSpec(
                protocol,
                port,
                target,
                seconds(timing.group(1)),
                seconds(requireNonNullElse(timing.group(2), "1")),
                seconds(timing.group(3)),
                Long.parseLong(timing.group(4)));
    }

    private static Duration seconds(String digits) {
        return Duration.ofSeconds(Long.parseLong(digits));
    }
}
