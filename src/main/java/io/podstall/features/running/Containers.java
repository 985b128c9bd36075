package io.podstall.features.running;

import io.podstall.model.objects.Container;
import java.util.regex.Pattern;

final class Containers {
    private static final Pattern SIDECAR = Pattern.compile(
            "(.*-)?(proxy|sidecar|envoy|daprd|fluent-?(bit|d)|filebeat|promtail|log-(shipper|forwarder))"
                    + "|sidecar-.*|cloud-?sql|consul-dataplane|(vault|jaeger|datadog|xray)-(agent|daemon)|otel-collector|otc-container");

    private Containers() {}

    static String label(Container container) {
        return ((container.init() ? "init container " : "container ") + container.name()).strip();
    }

    /** Only its name tells a sidecar from a second worker. */
    static boolean isNamedAsSidecar(Container container) {
        return SIDECAR.matcher(container.name()).matches();
    }
}
