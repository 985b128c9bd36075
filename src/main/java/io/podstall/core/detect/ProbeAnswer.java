package io.podstall.core.detect;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a probe got back, by the kubelet's message. The first that matches counts. */
public enum ProbeAnswer {
    COMMAND_MISSING("executable file not found|exec: .{1,200} no such file or directory|sh: .{1,100} not found"),
    PORT_NAME_UNKNOWN("strconv\\.Atoi|port \"[^\"]*\" not found|no suitable port"),
    OTHER_PROTOCOL(
            "malformed HTTP|HTTP response to HTTPS client|does not look like a TLS handshake|does not implement the grpc health"),
    NOT_FOUND("statuscode: 404"),
    /** As when a server gets what it cannot read. */
    CUT_OFF("statuscode: (400|415)|: EOF|connection reset by peer"),
    NO_CONNECTION("connection refused|failed to connect service"),
    UNREACHABLE("dial tcp|while waiting for connection"),
    TOO_SLOW("context deadline exceeded|Client\\.Timeout|did not complete within|timed out"),
    OTHER("");

    private final Pattern words;

    ProbeAnswer(String words) {
        this.words = Pattern.compile(words);
    }

    public static ProbeAnswer in(String message) {
        return Stream.of(values())
                .filter(answer -> answer.words.matcher(message).find())
                .findFirst()
                .orElseThrow();
    }
}
