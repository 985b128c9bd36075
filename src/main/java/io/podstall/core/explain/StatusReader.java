package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElseGet;

import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the values of a fragment of YAML or JSON, and keeps what they say of objects and their status. */
final class StatusReader {
    private static final Set<String> STATES = Set.of("waiting", "running", "terminated");
    private static final Set<String> OF_A_CONDITION = Set.of("type", "status", "reason", "message");
    private static final int MAX_LISTED = 20;

    private final Consumer<PastedObject> onObject;
    private final Consumer<String> onMessage;
    private final Map<String, String> condition = new HashMap<>();
    private PastedObject object = new PastedObject(Clues.NOBODY);
    private @Nullable PastedContainer container;
    private boolean inCondition;
    private boolean deleted;

    /** Messages that belong to no pod's status are handed over alone. */
    StatusReader(Consumer<PastedObject> onObject, Consumer<String> onMessage) {
        this.onObject = onObject;
        this.onMessage = onMessage;
    }

    /** Another element of the list at this path begins. */
    void element(List<String> path) {
        String list = path.isEmpty() ? "" : path.get(0);
        if (list.equals("items")) {
            end();
        } else if (list.isEmpty() || list.equals("conditions") || list.endsWith("ontainerStatuses")) {
            endCondition();
            container = null;
        }
    }

    /** The enclosing keys come innermost first. A key that opens an object has an empty value, and an element no key. */
    void value(List<String> path, String key, String value) {
        String parent = path.isEmpty() || path.get(0).equals("items") ? "" : path.get(0);
        inCondition |= parent.equals("conditions")
                || (parent.isEmpty() && key.matches("last(Probe|Transition|Update)Time"))
                || (key.equals("status") && Truth.of(value) != Truth.UNREPORTED);
        if (inCondition && parent.matches("(?i)|conditions?") && !key.matches("phase|hostIP|.*Statuses")) {
            if (OF_A_CONDITION.contains(key)) {
                condition.put(key, value);
            }
            return;
        }
        endCondition();
        boolean init = path.contains("initContainerStatuses");
        if (STATES.contains(key) && parent.matches("|state|lastState")) {
            if (container != null && !state(parent, init).name.isEmpty()) {
                container = null;
            }
            state(parent, init).is(key, "");
        } else if (STATES.contains(parent)) {
            describe(state(path.size() > 1 ? path.get(1) : "", init), key, value);
        } else if (parent.endsWith("ontainerStatuses")
                || (parent.isEmpty() && key.matches("name|ready|restartCount"))) {
            describe(container(init), key, value);
        } else {
            describe(parent + "." + key, value);
        }
    }

    private PastedContainer container(boolean init) {
        container = requireNonNullElseGet(container, () -> object.addContainer("", init));
        return container;
    }

    private PastedContainer.State state(String slot, boolean init) {
        return slot.equals("lastState") ? container(init).last : container(init).state;
    }

    private static void describe(PastedContainer.State state, String key, String value) {
        switch (key) {
            case "reason" -> state.reason = value;
            case "message" -> state.message = value;
            case "exitCode" -> state.exitCode(value);
            case "startedAt" -> state.startedAt = time(value);
            case "finishedAt" -> state.finishedAt = time(value);
            default -> {}
        }
    }

    private static void describe(PastedContainer container, String key, String value) {
        switch (key) {
            case "name" -> container.name = value;
            case "image" -> container.image = value;
            case "ready" -> {
                container.ready = Truth.of(value);
                container.sidecar = container.init && container.ready == Truth.TRUE;
            }
            case "restartCount" -> container.restarts(value);
            default -> {}
        }
    }

    private void describe(String field, String value) {
        Subject subject = object.subject;
        switch (field) {
            case ".apiVersion" -> {
                if (!subject.name().isEmpty() || !object.status.isEmpty()) {
                    end();
                }
            }
            case ".kind" -> object.isA(value.equals("Event") ? subject.kind() : value);
            case "involvedObject.kind", "regarding.kind" -> object.isA(value);
            case "metadata.name", "involvedObject.name" ->
                object.subject = new Subject(
                        subject.kind(), subject.namespace(), subject.name().isEmpty() ? value : subject.name(), "");
            case "metadata.namespace" -> object.subject = new Subject(subject.kind(), value, subject.name(), "");
            case "metadata.deletionTimestamp", ".deletionTimestamp" -> deleted = !value.equals("null");
            case "metadata.deletionGracePeriodSeconds", ".deletionGracePeriodSeconds" ->
                object.graceSeconds = value.equals("0") ? 0 : object.graceSeconds;
            case "finalizers." -> {
                if (object.finalizers.size() < MAX_LISTED) {
                    object.finalizers.add(value);
                }
            }
            case "status.unavailableReplicas", ".unavailableReplicas", "status.numberUnavailable" ->
                object.shortfall = value + " unavailable";
            case "schedulingGates.name" -> {
                if (object.gates.size() < MAX_LISTED) {
                    object.gates.add(value);
                }
            }
            case "ownerReferences.kind" -> object.ownerKind = value;
            case "spec.nodeName" -> object.node = value;
            case "spec.priority" -> object.priority = value.matches("-?\\d{1,9}") ? Integer.parseInt(value) : 0;
            case "status.phase", ".phase" -> object.status = value;
            case "status.reason", ".reason" -> object.reason = value;
            case "status.message", ".message", ".note" -> object.message = value;
            case "status.startTime", ".startTime" -> object.startedAt = time(value);
            default -> {
                if (field.endsWith(".message") && !value.isEmpty()) {
                    onMessage.accept(value);
                }
            }
        }
    }

    private void endCondition() {
        String type = condition.getOrDefault("type", "");
        String message = condition.getOrDefault("message", "");
        if (PastedObject.CONDITIONS.contains(type)) {
            Truth status = Truth.of(condition.getOrDefault("status", ""));
            object.setCondition(type, status, condition.getOrDefault("reason", ""), message);
        } else if (!message.isEmpty() && !type.matches("ContainersReady|Initialized")) {
            onMessage.accept(message);
        }
        condition.clear();
        inCondition = false;
    }

    void end() {
        endCondition();
        if (object.status.isEmpty() && !object.message.isEmpty()) {
            // With no phase beside it, a reason and a message are an Event's, or an error's.
            if (object.is(ResourceKind.POD) && !object.reason.isEmpty()) {
                object.add(EventRow.of(object.reason, object.message));
            } else {
                onMessage.accept(object.message);
            }
            object.reason = "";
            object.message = "";
        }
        object.status = deleted ? "Terminating" : object.status;
        onObject.accept(object);
        object = new PastedObject(Clues.NOBODY);
        container = null;
        deleted = false;
    }

    private static Instant time(String text) {
        return PastedObject.time(text, DateTimeFormatter.ISO_OFFSET_DATE_TIME);
    }
}
