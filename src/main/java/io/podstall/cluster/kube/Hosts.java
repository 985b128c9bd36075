package io.podstall.cluster.kube;

import io.netty.util.NetUtil;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges host names and addresses by their spelling, and never asks DNS. */
final class Hosts {
    private static final Pattern WITH_PORT = Pattern.compile("(\\[.*]|[^:]*):(\\d+)");
    private static final Pattern RANGE = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");

    private Hosts() {}

    static boolean isLoopback(String host) {
        return host.equals("localhost") || isIn("127.0.0.0/8", host) || isIn("::1", host);
    }

    /** The entry is one of NO_PROXY's: *, an address, a range, a domain, or with a leading dot only what is under it. */
    static boolean matches(String entry, String host, int port) {
        String wanted = entry.strip().toLowerCase(Locale.ROOT);
        Matcher withPort = WITH_PORT.matcher(wanted);
        if (withPort.matches()) {
            return withPort.group(2).equals(Integer.toString(port)) && matches(withPort.group(1), host, port);
        }
        if (wanted.equals("*") || NetUtil.createByteArrayFromIpAddressString(host) != null) {
            return wanted.equals("*") || isIn(wanted, host);
        }
        String domain = wanted.replaceFirst("^\\*\\.", ".");
        return !domain.isEmpty()
                && (domain.startsWith(".") ? host : "." + host)
                        .endsWith(domain.startsWith(".") ? domain : "." + domain);
    }

    private static boolean isIn(String range, String host) {
        Matcher parts = RANGE.matcher(range);
        byte[] base = parts.matches() ? NetUtil.createByteArrayFromIpAddressString(parts.group(1)) : null;
        byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
        if (base == null || address == null || base.length != address.length) {
            return false;
        }
        int hostBits = parts.group(2) == null ? 0 : base.length * Byte.SIZE - Integer.parseInt(parts.group(2));
        return new BigInteger(1, base).xor(new BigInteger(1, address)).bitLength() <= hostBits;
    }
}
