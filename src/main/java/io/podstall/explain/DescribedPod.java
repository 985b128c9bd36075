package io.podstall.explain;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Container;
import io.podstall.model.ContainerState;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.PodStatus;
import io.podstall.model.Subject;
import io.podstall.model.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** What describe output and Event rows tell of one pod. Indentation is ignored, since pastes lose it. */
@API(status = INTERNAL)
public final class DescribedPod {
    /** The made-up moment at which the text was made. */
    public static final Instant NOW = Instant.parse("2100-01-01T00:00:00Z");

    private static final String UNNAMED = "?";
    private static final int MAX_ROWS = 200;
    private static final int MAX_CONTAINERS = 100;

    /** A container's state, or its last state. */
    static final class State {
        String name = "";
        String reason = "";
        String message = "";
        int exitCode;

        ContainerState build() {
            if (name.startsWith("Running")) {
                return ContainerState.RUNNING;
            }
            if (name.startsWith("Terminated")) {
                return new ContainerState.Terminated(exitCode, reason, message, Times.UNKNOWN, Times.UNKNOWN);
            }
            return name.startsWith("Waiting") ? new ContainerState.Waiting(reason, message) : ContainerState.UNREPORTED;
        }
    }

    private record Described(String name, String image, boolean init, State state, State last) {}

    public final Subject subject;
    public final List<EventRow> rows = new ArrayList<>();
    public String status = "";
    public String reason = "";
    public String grace = "";

    private final List<Described> containers = new ArrayList<>();
    private String heading = "";
    private Duration scheduledAge = ChronoUnit.FOREVER.getDuration();
    private boolean inInitContainers;
    private @Nullable State state;

    DescribedPod(Subject subject) {
        this.subject = subject;
    }

    void add(EventRow row) {
        if (row.reason().equals("Scheduled")) {
            scheduledAge = Collections.min(List.of(scheduledAge, row.lastAge()));
            rows.removeIf(this::isOfANamesake);
        } else if (isOfANamesake(row)) {
            return;
        }
        rows.add(row);
        if (rows.size() > MAX_ROWS) {
            rows.remove(0);
        }
    }

    /** Rows go by name, so what came before the pod was scheduled was another pod's. */
    private boolean isOfANamesake(EventRow row) {
        return row.leastAge().compareTo(scheduledAge) > 0;
    }

    /** Takes a line of the form "Key: value". */
    void set(String key, String value) {
        switch (key) {
            case "Status" -> status = status.isEmpty() ? value : status;
            case "Termination Grace Period" -> grace = value;
            case "Init Containers", "Containers" -> inInitContainers = key.startsWith("Init");
            case "Image" -> addContainer(value);
            case "State", "Last State" -> beginState(key.equals("State"), value);
            case "Reason", "Message", "Exit Code" -> describeState(key, value);
            case "Ready", "Restart Count" -> state = null;
            default -> heading = value.isEmpty() && Character.isLowerCase(key.charAt(0)) ? key : heading;
        }
    }

    private void addContainer(String image) {
        if (containers.size() < MAX_CONTAINERS) {
            containers.add(new Described(heading, image, inInitContainers, new State(), new State()));
        }
        heading = "";
    }

    private void beginState(boolean present, String name) {
        if (containers.isEmpty()
                || (present
                        && !containers.get(containers.size() - 1).state().name.isEmpty())) {
            addContainer("");
        }
        Described container = containers.get(containers.size() - 1);
        state = present ? container.state() : container.last();
        state.name = name;
    }

    private void describeState(String key, String value) {
        if (state == null) {
            reason = key.equals("Reason") && containers.isEmpty() ? value : reason;
        } else if (key.equals("Reason")) {
            state.reason = value;
        } else if (key.equals("Message")) {
            state.message = value;
        } else if (value.matches("\\d{1,3}")) {
            state.exitCode = Integer.parseInt(value);
        }
    }

    /** Whether a Message line would belong to a container's state. */
    boolean awaitsMessage() {
        return state != null;
    }

    List<Container> containers() {
        return containers.stream()
                .filter(container -> !container.state().name.isEmpty())
                .map(container -> new Container(
                        container.name(),
                        container.image(),
                        container.init(),
                        Container.Restart.ON_FAILURE,
                        container.state().build(),
                        container.last().build() instanceof ContainerState.Terminated ended ? ended : null))
                .toList();
    }

    public Pod pod() {
        List<Container> containers = containers();
        if (containers.isEmpty()) {
            String name = rows.stream()
                    .filter(row -> row.reason().matches("Failed|BackOff|InspectFailed|ErrImageNeverPull"))
                    .map(EventRow::container)
                    .filter(container -> !container.isEmpty())
                    .reduce(UNNAMED, (earlier, later) -> later);
            containers =
                    List.of(new Container(name, "", false, Container.Restart.ALWAYS, ContainerState.UNREPORTED, null));
        }
        PodStatus.Writer kubelet = new PodStatus.Writer("", NOW.plusSeconds(2));
        return Pod.partial("", UNNAMED, PodStatus.of(Phase.of(status), kubelet), containers);
    }

    public String name() {
        return subject.name().isEmpty() ? "the pod" : "pod " + subject.qualifiedName();
    }
}
