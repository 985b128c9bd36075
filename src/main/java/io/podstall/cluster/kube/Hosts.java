package io.podstall.cluster.kube;

import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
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
        if (domain.startsWith(".")) {
            return host.endsWith(domain);
        }
        return !domain.isEmpty() && (host.equals(domain) || host.endsWith("." + domain));
    }

    private static boolean isIn(String range, String host) {
        Matcher parts = RANGE.matcher(range);
        InetAddress base = parts.matches() ? NetUtil.createInetAddressFromIpAddressString(parts.group(1)) : null;
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(host);
        if (base == null || address == null) {
            return false;
        }
        int bits = base.getAddress().length * Byte.SIZE;
        int prefix = parts.group(2) == null ? bits : Integer.parseInt(parts.group(2));
        return prefix <= bits
                && new IpSubnetFilterRule(base, prefix, IpFilterRuleType.ACCEPT)
                        .matches(new InetSocketAddress(address, 0));
    }
}
