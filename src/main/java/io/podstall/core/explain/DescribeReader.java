package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Durations;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes the fields of describe output for one object. Indentation is ignored, since pastes lose it. */
final class DescribeReader {
    private static final Pattern CONDITION =
            Pattern.compile("\\s*+([\\w./-]++)\\s++(True|False|Unknown|<none>)(?:\\s++(.*))?\\s*");
    private static final Pattern UNWELL = Pattern.compile("[1-9]\\d* Waiting|\\b0 Succeeded / [1-9]\\d* Failed");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,9}) (desired|current|total|available)\\b");

    final PastedObject object;
    private final FieldCollector fields;

    private String heading = "";
    private boolean inInitContainers;
    private boolean inLimits;
    private boolean wantsPods;
    private @Nullable PastedContainer container;
    private PastedContainer.@Nullable State state;

    DescribeReader(PastedObject object, FieldCollector fields) {
        this.object = object;
        this.fields = fields;
    }

    /** Takes a line of the form "Key: value". Returns whether it was understood as more than a message. */
    boolean set(String key, String value) {
        fields.field(key, value, inInitContainers);
        switch (key) {
            case "Reclaim Policy" -> object.isA(ResourceKind.VOLUME.kind());
            case "Status" -> object.status = object.status.isEmpty() ? value : object.status;
            case "Node" -> object.node = value.matches("<none>|/?") ? "" : value.replaceFirst("/.*", "");
            case "Events" -> object.hasNoEvents = value.equals("<none>");
            case "Parallelism" -> wantsPods = !value.equals("0");
            case "Suspend" -> wantsPods &= value.equals("false");
            case "Start Time" -> object.startedAt = time(value);
            case "Priority" -> object.priority = value.matches("-?\\d{1,9}") ? Integer.parseInt(value) : 0;
            case "Controlled By", "Controllers", "Created By" ->
                object.ownerKind = value.replaceFirst("/.*|<none>", "");
            case "Termination Grace Period" ->
                object.graceSeconds =
                        value.matches("\\d{1,9}s") ? Durations.parseAge(value).toSeconds() : object.graceSeconds;
            case "Init Containers", "Containers" -> inInitContainers = key.startsWith("Init");
            case "Image" -> beginContainer().image = value;
            case "State", "Last State" -> beginState(key.equals("State"), value);
            case "Reason", "Message", "Exit Code", "Started", "Finished" -> {
                return describeState(key, value);
            }
            case "Pod Template", "Replicas", "Pods Status", "Pods Statuses", "Desired Number of Nodes Scheduled" ->
                describeWorkload(key, value);
            case "StorageClass", "Used By", "Mounted By" -> {
                object.isA(ResourceKind.CLAIM.kind());
                object.usedBy = key.endsWith("By") && !value.equals("<none>") ? value : object.usedBy;
            }
            default -> {
                if (container != null) {
                    describeContainer(container, key, value);
                }
                heading = value.isEmpty() && Character.isLowerCase(key.charAt(0)) ? key : heading;
            }
        }
        return true;
    }

    /** Takes a line that is no field, and returns whether it was a row of the conditions. */
    boolean condition(String line) {
        fields.line(line);
        Matcher row = CONDITION.matcher(line);
        if (!row.matches()) {
            return false;
        }
        String rest = requireNonNullElse(row.group(3), "").strip();
        if (row.group(1).contains("/") && !row.group(2).equals("True")) {
            // Only readiness gates have names with a prefix.
            object.setCondition("Gate", Truth.FALSE, "", "its readiness gate " + row.group(1) + " is " + row.group(2));
        } else if (PastedObject.CONDITIONS.contains(row.group(1))) {
            object.setCondition(row.group(1), Truth.of(row.group(2)), "", rest);
        }
        return !rest.contains(" ");
    }

    private PastedContainer beginContainer() {
        PastedContainer next = object.addContainer(heading, inInitContainers);
        container = next;
        heading = "";
        state = null;
        return next;
    }

    private void beginState(boolean present, String name) {
        PastedContainer current =
                container == null || (present && !container.state.name.isEmpty()) ? beginContainer() : container;
        state = (present ? current.state : current.last).is(name, "");
    }

    private boolean describeState(String key, String value) {
        if (state == null) {
            boolean ofPod = object.containers.isEmpty() && object.is(ResourceKind.POD);
            object.reason = ofPod && key.equals("Reason") ? value : object.reason;
            object.message = ofPod && key.equals("Message") && !object.reason.isEmpty() ? value : object.message;
            return !key.equals("Message") || (ofPod && !object.reason.isEmpty());
        }
        switch (key) {
            case "Reason" -> state.reason = value;
            case "Message" -> state.message = value;
            case "Exit Code" -> state.exitCode(value);
            case "Started" -> state.startedAt = time(value);
            default -> state.finishedAt = time(value);
        }
        return true;
    }

    private void describeContainer(PastedContainer current, String key, String value) {
        switch (key) {
            case "Ready" -> {
                current.ready = Truth.of(value);
                // An init container that is ready while it runs can only be a sidecar.
                current.sidecar = current.init && current.ready == Truth.TRUE && current.state.name.equals("running");
                state = null;
            }
            case "Restart Count" -> {
                current.restarts(value);
                state = null;
            }
            case "Limits", "Requests" -> inLimits = key.equals("Limits");
            case "memory" -> current.memoryLimit = inLimits ? value : current.memoryLimit;
            case "Port", "Ports" -> current.ports = PastedProbes.ports(value);
            case "Liveness", "Readiness", "Startup" -> describeProbe(current, key, value);
            default -> {}
        }
    }

    private static void describeProbe(PastedContainer current, String probe, String value) {
        // Of init containers, only sidecars may have probes.
        current.sidecar = current.init;
        switch (probe) {
            case "Liveness" -> current.liveness = PastedProbes.probe(value);
            case "Readiness" -> current.readiness = PastedProbes.probe(value);
            default -> current.startup = PastedProbes.probe(value);
        }
    }

    private void describeWorkload(String key, String value) {
        object.isA("Workload");
        if (key.startsWith("Desired")) {
            wantsPods = !value.equals("0");
            object.shortfall = wantsPods ? object.shortfall : "no node that suits its selector and tolerations";
        }
        if (key.startsWith("Pods")) {
            object.hasNoPods |= wantsPods && !value.matches(".*[1-9].*");
            object.shortfall = UNWELL.matcher(value).find() ? value : object.shortfall;
        }
        List<Integer> counts = COUNT.matcher(value)
                .results()
                .map(found -> Integer.parseInt(found.group(1)))
                .toList();
        if (key.equals("Replicas") && counts.size() > 1) {
            object.shortfall = Collections.min(counts) < Collections.max(counts) ? value : "";
            object.hasNoPods = value.matches(".*\\b0 (total|current).*") && Collections.max(counts) > 0;
        }
    }

    private static Instant time(String text) {
        return PastedObject.time(text, DateTimeFormatter.RFC_1123_DATE_TIME);
    }
}
