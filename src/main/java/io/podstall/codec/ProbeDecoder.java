package io.podstall.codec;

import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.util.Text;
import java.time.Duration;

public final class ProbeDecoder {
    private static final long MAX_SECONDS = Duration.ofDays(365).toSeconds();
    private static final int MAX_TARGET_LENGTH = 100;

    private static final Schema<ProbeDecoder> EXEC = new Schema<ProbeDecoder>()
            .repeated(
                    1,
                    "command",
                    (probe, value) -> probe.target = probe.target.isEmpty() ? value.text() : probe.target);
    private static final Schema<ProbeDecoder> HTTP = new Schema<ProbeDecoder>()
            .field(1, "path", (probe, value) -> probe.target = value.text())
            .field(2, "port", (probe, value) -> probe.port = value.intOrString())
            .field(3, "host", (probe, value) -> probe.host = value.text())
            .field(
                    4,
                    "scheme",
                    (probe, value) -> probe.protocol =
                            value.text().equals("HTTPS") ? ProbeSpec.Protocol.HTTPS : ProbeSpec.Protocol.HTTP);
    private static final Schema<ProbeDecoder> TCP = new Schema<ProbeDecoder>()
            .field(1, "port", (probe, value) -> probe.port = value.intOrString())
            .field(2, "host", (probe, value) -> probe.host = value.text());
    private static final Schema<ProbeDecoder> GRPC =
            new Schema<ProbeDecoder>().field(1, "port", (probe, value) -> probe.port = Long.toString(value.number()));
    private static final Schema<ProbeDecoder> HANDLER = new Schema<ProbeDecoder>()
            .field(1, "exec", handler(ProbeSpec.Protocol.EXEC, EXEC))
            .field(2, "httpGet", handler(ProbeSpec.Protocol.HTTP, HTTP))
            .field(3, "tcpSocket", handler(ProbeSpec.Protocol.TCP, TCP))
            .field(4, "grpc", handler(ProbeSpec.Protocol.GRPC, GRPC));
    private static final Schema<ProbeDecoder> SCHEMA = new Schema<ProbeDecoder>()
            .inline(1, HANDLER)
            .field(2, "initialDelaySeconds", (probe, value) -> probe.delay = bounded(value, probe.delay))
            .field(3, "timeoutSeconds", (probe, value) -> probe.timeout = bounded(value, probe.timeout))
            .field(4, "periodSeconds", (probe, value) -> probe.period = bounded(value, probe.period))
            .field(6, "failureThreshold", (probe, value) -> probe.failures = bounded(value, probe.failures));

    private ProbeSpec.Protocol protocol = ProbeSpec.Protocol.EXEC;
    private String port = "";
    private String host = "";
    private String target = "";
    private long delay;
    private long timeout = 1;
    private long period = 10;
    private long failures = 3;

    public static ProbeSpec read(Tree probe) {
        return read(probe.asValue());
    }

    static ProbeSpec read(Value value) {
        ProbeDecoder probe = value.read(SCHEMA, new ProbeDecoder());
        // A query can hold a token.
        String target = Text.clip(probe.target.split("[?\\s]", 2)[0], MAX_TARGET_LENGTH);
        return new ProbeSpec(
                probe.protocol,
                probe.host.isEmpty() ? probe.port : "",
                target,
                Duration.ofSeconds(probe.delay),
                Duration.ofSeconds(probe.timeout),
                Duration.ofSeconds(probe.period),
                probe.failures);
    }

    private static Schema.Handler<ProbeDecoder> handler(ProbeSpec.Protocol protocol, Schema<ProbeDecoder> fields) {
        return (probe, value) -> {
            probe.protocol = protocol;
            value.read(fields, probe);
        };
    }

    /** Protobuf writes a field that was never set as 0. */
    private static long bounded(Value value, long fallback) {
        return value.number() <= 0 ? fallback : Math.min(value.number(), MAX_SECONDS);
    }
}
