package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodHistory;
import io.podstall.core.detect.PodView;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodConditions;
import io.podstall.model.objects.PodStatus;
import io.podstall.model.objects.PodTraits;
import io.podstall.model.objects.Requirement;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Scheduling;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Toleration;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A pod from a text, as the records that detectors judge. */
public final class PastedPod {
    private static final String UNNAMED = "?";

    /** Below this age, a state that every pod passes through shows nothing. */
    private static final Duration JUST_CREATED = Duration.ofSeconds(30);

    private static final Pattern SCHEDULERS = Pattern.compile("FailedScheduling|Nominated|\\w*ScaleUp|Preempt\\w*");

    private static final Pattern TOLERATION =
            Pattern.compile("(?<key>[^=:\\s]*)(?:=(?<value>[^:\\s]*))?(?::(?<effect>\\w+))?(?<any> op=Exists)?");

    private final PastedObject text;
    private final PodView view;

    /** They are by the cluster's clock, where those of a row count back from a made-up moment. */
    private final boolean hasOwnTimes;

    PastedPod(PastedObject text) {
        this.hasOwnTimes = text.containers.stream().anyMatch(container -> Times.isKnown(container.latestTime()));
        ImpliedStatus.fill(text);
        this.text = text;
        PodEvents events = PodEvents.NONE;
        for (Event event : text.events()) {
            events = events.with(event);
        }
        this.view = new PodView(build(), events, PodHistory.NONE, lostNode(), false, null);
    }

    public PodView view() {
        return view;
    }

    public Pod pod() {
        return view.pod();
    }

    public String name() {
        return text.name();
    }

    /** As describe prints it. */
    public String status() {
        return text.status;
    }

    /** When the text was made, at the earliest. */
    public Instant shownAt() {
        return Times.latest(text.shownAt(), text.row == null || hasOwnTimes ? Times.UNKNOWN : PastedObject.NOW);
    }

    public boolean hasNoEvents() {
        return text.hasNoEvents;
    }

    public boolean isJustCreated() {
        return text.age().filter(age -> age.compareTo(JUST_CREATED) < 0).isPresent();
    }

    /** Evidence for a finding that rests on a state alone, which only its age makes a fault. */
    public Evidence ageBeside(Duration threshold) {
        return text.age()
                .map(age -> age.compareTo(threshold) >= 0
                        ? Evidence.seen("it is at least " + Times.format(age) + " old")
                        : Evidence.inferred(
                                "it may be no older than " + Times.format(age) + ", so this can still pass"))
                .orElse(Evidence.inferred("the text does not say for how long, so this may still pass"));
    }

    /** The row of a table that showed it. */
    List<Evidence> shown() {
        PodRow row = text.row;
        if (row == null) {
            return List.of();
        }
        String doubt =
                "kubectl prints the same of a pod that waits for a volume or the network, which only its Events show";
        return row.status().startsWith("Init:0/") && row.restarts() == 0 && text.rows.isEmpty()
                ? List.of(Evidence.seen(row.text()), Evidence.inferred(doubt))
                : List.of(Evidence.seen(row.text()));
    }

    private Pod build() {
        List<Container> containers = text.containers.stream()
                .filter(PastedContainer::isReported)
                .map(PastedContainer::build)
                .toList();
        boolean awaitsNode = containers.isEmpty() && awaitsNode();
        if (containers.isEmpty()) {
            String name = ImpliedStatus.namedInEvents(text);
            containers = List.of(new Container(
                    name,
                    "",
                    false,
                    Container.Restart.ALWAYS,
                    ContainerState.UNREPORTED,
                    null,
                    false,
                    ContainerDetail.NONE));
        }
        Subject subject = text.subject;
        Instant created = text.row == null || text.row.age().isZero() || hasOwnTimes
                ? text.startedAt
                : PastedObject.NOW.minus(text.row.age());
        Workload workload =
                new Workload(subject.namespace(), text.ownerKind.isEmpty() ? "Pod" : text.ownerKind, "", "", null);
        PastedObject.Condition scheduled = text.condition("PodScheduled");
        String reason = schedulingReason(scheduled);
        Scheduling scheduling = new Scheduling(
                "",
                text.priority,
                List.copyOf(text.gates),
                placement(),
                reason,
                scheduled.message(),
                Times.UNKNOWN,
                "",
                "");
        PodConditions conditions = PodConditions.of(
                ready(containers),
                unreadyBecause(),
                text.condition("DisruptionTarget").message(),
                "",
                awaitsNode ? scheduling : null);
        PodStatus status = new PodStatus(
                awaitsNode ? Phase.PENDING : phase(containers),
                Times.UNKNOWN,
                awaitsNode ? Times.UNKNOWN : created,
                Times.UNKNOWN,
                Truth.UNREPORTED,
                Times.UNKNOWN,
                PodStatus.Writer.UNKNOWN,
                new PodStatus.Writer("", PastedObject.NOW.plusSeconds(2)),
                false,
                text.reason,
                text.message,
                conditions);
        return new Pod(
                subject.uid(),
                subject.namespace(),
                subject.name(),
                "",
                Times.orElse(created, Times.UNKNOWN.plusSeconds(1)),
                workload,
                null,
                deletion(status.phase(), containers),
                awaitsNode ? null : UNNAMED,
                status,
                containers,
                new PodTraits(
                        false,
                        text.fields.list("ClaimName"),
                        "",
                        null,
                        false,
                        List.of(),
                        "",
                        Map.of(),
                        text.fields.amounts("Requests"),
                        null,
                        null));
    }

    private Placement placement() {
        List<Requirement> selector = text.fields.pairs("Node-Selectors").entrySet().stream()
                .map(label -> Requirement.equal(label.getKey(), label.getValue()))
                .toList();
        List<Toleration> tolerations = text.fields.list("Tolerations").stream()
                .map(line -> TOLERATION.matcher(line.startsWith("op=") ? " " + line : line))
                .filter(Matcher::lookingAt)
                .map(one -> new Toleration(
                        one.group("key"),
                        one.group("any") == null ? requireNonNullElse(one.group("value"), "") : null,
                        requireNonNullElse(one.group("effect"), "")))
                .toList();
        return new Placement(text.fields.has("Node-Selectors") ? selector : null, null, tolerations);
    }

    private boolean awaitsNode() {
        boolean refused = text.hasRow(row -> SCHEDULERS.matcher(row.reason()).matches());
        boolean wentOn = text.hasRow(row -> row.reason().equals("Scheduled")
                || KubeletEvents.CONTAINER_PROGRESS.contains(row.reason())
                || row.showsFailedStage());
        Truth scheduled = text.condition("PodScheduled").status();
        if (wentOn
                || !text.reason.matches("|SchedulingGated")
                || scheduled == Truth.TRUE
                || (text.node != null && !text.node.isEmpty())
                || !text.status.matches("|Pending")) {
            return false;
        }
        return refused
                || scheduled == Truth.FALSE
                || text.node != null
                || (text.status.equals("Pending") && !Times.isKnown(text.startedAt));
    }

    /** Only describe output that is whole shows that no scheduler has tried the pod. */
    private String schedulingReason(PastedObject.Condition scheduled) {
        if (text.reason.equals("SchedulingGated") || !scheduled.reason().isEmpty()) {
            return scheduled.reason().isEmpty() ? text.reason : scheduled.reason();
        }
        return text.hasNoEvents && scheduled.status() == Truth.UNREPORTED ? "" : "Unschedulable";
    }

    /** A fragment that lacks the phase still shows how far the containers have got. */
    private Phase phase(List<Container> containers) {
        if (!text.status.isEmpty()) {
            return Phase.of(text.status);
        }
        if (!text.reason.isEmpty()) {
            return Phase.FAILED;
        }
        if (containers.stream().anyMatch(container -> !container.init() && container.isRunning())) {
            return Phase.RUNNING;
        }
        return containers.stream().anyMatch(container -> container.state() instanceof Waiting)
                ? Phase.PENDING
                : Phase.UNREPORTED;
    }

    private Truth ready(List<Container> containers) {
        Truth stated = text.condition("Ready").status();
        if (stated != Truth.UNREPORTED) {
            return stated;
        }
        if (containers.stream().anyMatch(container -> container.detail().unready())) {
            return Truth.FALSE;
        }
        List<Truth> main = text.containers.stream()
                .filter(container -> !container.init && container.isReported())
                .map(container -> container.ready)
                .toList();
        return !main.isEmpty() && main.stream().allMatch(Truth.TRUE::equals) ? Truth.TRUE : Truth.UNREPORTED;
    }

    private String unreadyBecause() {
        PastedObject.Condition ready = text.condition("Ready");
        return ready.reason().equals("ReadinessGatesNotReady")
                ? ready.message()
                : text.condition("Gate").message();
    }

    private Pod.@Nullable Deletion deletion(Phase phase, List<Container> containers) {

        // Recent versions of describe print a finished pod's phase even while it is being deleted.
        boolean stopped = phase.isTerminal()
                && text.reason.isEmpty()
                && !text.hasRow(row -> row.reason().equals("Evicted"))
                && text.hasRow(row -> containers.stream()
                        .anyMatch(container ->
                                !container.init() && row.message().equals("Stopping container " + container.name())));
        if (!text.status.startsWith("Terminating") && !stopped) {
            return null;
        }
        // With a grace period of 0, only a finalizer keeps a pod.
        List<String> finalizers = text.finalizers.isEmpty() && text.graceSeconds == 0
                ? List.of("that describe does not list")
                : List.copyOf(text.finalizers);
        return new Pod.Deletion(Times.UNKNOWN, text.graceSeconds, finalizers);
    }

    private @Nullable Node lostNode() {
        boolean lost = text.reason.equals("NodeLost")
                || (text.status.startsWith("Terminating")
                        && text.hasRow(row -> row.reason().equals("NodeNotReady")));
        String name = text.node == null || text.node.isEmpty() ? UNNAMED : text.node;
        return lost
                ? PastedCluster.node(
                        name, Map.of(), new Node.Condition(Truth.UNKNOWN, Times.UNKNOWN, ""), List.of(), Resources.NONE)
                : null;
    }
}
