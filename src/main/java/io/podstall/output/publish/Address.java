package io.podstall.output.publish;

import io.podstall.model.util.BadInputException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and port to listen on. */
public record Address(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:\\[([0-9a-fA-F:.]+)]|([\\w.-]*)):(\\d{1,5})");

    /** Reads HOST:PORT, where an empty host means every interface and port 0 any free port. */
    public static Address parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(3)) > 65_535) {
            throw new BadInputException("\"" + text + "\" is not HOST:PORT");
        }
        String host = Objects.requireNonNullElse(parts.group(1), parts.group(2));
        try {
            // Resolved once, so that the address that is judged to be loopback is the one that is bound.
            return new Address(
                    host.isEmpty() ? "0.0.0.0" : InetAddress.getByName(host).getHostAddress(),
                    Integer.parseInt(parts.group(3)));
        } catch (UnknownHostException e) {
            throw new BadInputException("the host in \"" + text + "\" does not resolve", e);
        }
    }

    public boolean isLoopback() {
        return host.startsWith("127.") || host.equals("0:0:0:0:0:0:0:1");
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
