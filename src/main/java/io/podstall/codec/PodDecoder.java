package io.podstall.codec;

import com.github.benmanes.caffeine.cache.Interner;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodConditions;
import io.podstall.model.objects.PodStatus;
import io.podstall.model.objects.PodStatus.Writer;
import io.podstall.model.objects.PodTraits;
import io.podstall.model.objects.Portability;
import io.podstall.model.objects.Resources;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

public final class PodDecoder extends ObjectDecoder {
    /** Kubernetes sets no limit, but the arithmetic on deadlines needs one. */
    private static final long MAX_GRACE_SECONDS = Duration.ofDays(100 * 365).toSeconds();

    private static final Interner<PodTraits> TRAITS = Interner.newWeakInterner();

    private static final Schema<Manager> MANAGER = new Schema<Manager>()
            .field(1, "manager", (manager, value) -> manager.name = value.symbol())
            .field(4, "time", (manager, value) -> manager.at = value.time())
            .field(7, "fieldsV1", (manager, value) -> manager.fields = value.copy())
            .field(
                    8,
                    "subresource",
                    (manager, value) -> manager.ofStatus = value.text().equals("status"));

    private static final Schema<PodDecoder> ANNOTATIONS = ObjectDecoder.<PodDecoder>annotations()
            .key("kubernetes.io/config.mirror", (pod, value) -> pod.staticUid = value.text());

    private static final Schema<PodDecoder> METADATA = ObjectDecoder.<PodDecoder>metadata()
            .field(10, "deletionGracePeriodSeconds", (pod, value) -> pod.graceSeconds = value.number())
            .field(11, "labels", (pod, value) -> pod.workload.readLabels(value))
            .entries(12, "annotations", ANNOTATIONS)
            .repeated(13, "ownerReferences", (pod, value) -> pod.workload.readOwner(value))
            .repeated(14, "finalizers", (pod, value) -> pod.finalizers.add(value.symbol()))
            .repeated(17, "managedFields", PodDecoder::readManager);

    private static final Schema<PodDecoder> SPEC = new Schema<PodDecoder>()
            .repeated(1, "volumes", PodDecoder::readVolume)
            .repeated(2, "containers", (pod, value) -> pod.specs.add(ContainerDecoder.readSpec(value, false)))
            .field(3, "restartPolicy", (pod, value) -> pod.restartPolicy = value.text())
            .field(10, "nodeName", (pod, value) -> pod.node = value.symbol())
            .repeated(20, "initContainers", (pod, value) -> pod.specs.add(ContainerDecoder.readSpec(value, true)))
            .field(32, "overhead", (pod, value) -> pod.overhead.add(value))
            .repeated(39, "resourceClaims", (pod, value) -> pod.claimsDevices = true)
            .field(40, "resources", PodDecoder::readResources);

    private static final Schema<PodDecoder> STATUS = new Schema<PodDecoder>()
            .field(1, "phase", (pod, value) -> pod.phase = Phase.of(value.text()))
            .repeated(2, "conditions", PodDecoder::readCondition)
            .field(3, "message", (pod, value) -> pod.message = value.message().strip())
            .field(4, "reason", (pod, value) -> pod.reason = value.message().intern())
            .field(7, "startTime", (pod, value) -> pod.takenUpAt = value.time())
            .repeated(
                    8, "containerStatuses", (pod, value) -> pod.statuses.add(ContainerDecoder.readStatus(value, false)))
            .repeated(
                    10,
                    "initContainerStatuses",
                    (pod, value) -> pod.statuses.add(ContainerDecoder.readStatus(value, true)))
            .field(11, "nominatedNodeName", (pod, value) -> pod.nominatedNode = value.symbol())
            .repeated(
                    13,
                    "ephemeralContainerStatuses",
                    (pod, value) -> pod.debugging |=
                            ContainerDecoder.readStatus(value, false).isRunning())
            .field(14, "resize", PodDecoder::readResize)
            // The scheduler makes a claim for an extended resource that a DRA driver serves.
            .field(18, "extendedResourceClaimStatus", (pod, value) -> pod.claimsDevices = true);

    private static final Schema<PodDecoder> SCHEMA = new Schema<PodDecoder>()
            .field(1, "metadata", keeping(METADATA))
            .field(2, "spec", PodDecoder::readSpec)
            .nested(3, "status", STATUS);

    private final WorkloadDecoder workload;
    private final List<String> finalizers = new ArrayList<>();
    private final List<ContainerDecoder> specs = new ArrayList<>();
    private final List<ContainerDecoder> statuses = new ArrayList<>();
    private final List<String> claims = new ArrayList<>();
    private final List<String> imageVolumes = new ArrayList<>();
    private final ResourcesDecoder overhead = new ResourcesDecoder();
    private boolean claimsDevices;
    private String remoteVolume = "";
    private @Nullable Value specCopy;
    private @Nullable String staticUid;

    private long graceSeconds = 30;
    private String restartPolicy = "";
    private String memoryLimit = "";
    private Resources ownRequests = Resources.NONE;
    private String node = "";
    private boolean debugging;
    private Phase phase = Phase.UNREPORTED;
    private String reason = "";
    private String message = "";
    private ConditionDecoder scheduled = ConditionDecoder.NONE;
    private ConditionDecoder ready = ConditionDecoder.NONE;
    private String disruptedBecause = "";
    private String unresizedBecause = "";
    private String nominatedNode = "";
    private Instant statusWrittenAt = Times.UNKNOWN;
    private Instant takenUpAt = Times.UNKNOWN;

    private Truth sandbox = Truth.UNREPORTED;
    private Instant sandboxChangedAt = Times.UNKNOWN;
    private Writer phaseWriter = Writer.UNKNOWN;
    private Writer containersWriter = Writer.UNKNOWN;

    private static final class Manager {
        String name = "";
        Instant at = Times.UNKNOWN;
        boolean ofStatus;

        @Nullable
        Value fields;
    }

    private void readSpec(Value value) {
        specCopy = value.copy();
        value.read(SPEC, this);
    }

    private void readResources(Value value) {
        memoryLimit = ContainerSpecDecoder.memoryLimitIn(value.copy());
        ownRequests = ResourcesDecoder.requestsIn(value);
    }

    private void readVolume(Value value) {
        VolumeDecoder volume = VolumeDecoder.read(value);
        if (!volume.local && remoteVolume.isEmpty()) {
            remoteVolume = volume.name.isEmpty() ? "?" : volume.name.intern();
        }
        if (!volume.image.isEmpty()) {
            imageVolumes.add(volume.image);
        }
        if (!volume.claimOf(name).isEmpty()) {
            claims.add(volume.claimOf(name).intern());
        }
    }

    private void readManager(Value value) {
        Manager manager = value.read(MANAGER, new Manager());
        Value fields = manager.fields;
        if (!manager.ofStatus || fields == null) {
            return;
        }
        statusWrittenAt = Times.latest(statusWrittenAt, manager.at);
        Writer writer = new Writer(manager.name, manager.at);
        if (fields.mentions("f:phase") && !writer.at().isBefore(phaseWriter.at())) {
            phaseWriter = writer;
        }
        if (fields.mentions("f:containerStatuses") && !writer.at().isBefore(containersWriter.at())) {
            containersWriter = writer;
        }
    }

    private void readCondition(Value value) {
        ConditionDecoder condition = ConditionDecoder.read(value);
        switch (condition.type) {
            case "PodScheduled" -> scheduled = condition;
            case "Ready" -> ready = condition;
            case "DisruptionTarget" ->
                disruptedBecause = condition.status == Truth.TRUE && condition.reason.equals("TerminationByKubelet")
                        ? condition.message.strip()
                        : "";
            case "PodResizePending", "PodResizeInProgress" -> {
                // A resize that is under way has no reason.
                if (condition.status == Truth.TRUE && !condition.reason.isEmpty()) {
                    unresizedBecause = condition.reason + Evidence.detail(condition.message);
                }
            }
            case "PodReadyToStartContainers" -> {
                sandbox = condition.status;
                sandboxChangedAt = condition.changedAt;
            }
            default -> {}
        }
    }

    /** Before 1.33, this field stood in for the conditions. */
    private void readResize(Value value) {
        if (unresizedBecause.isEmpty() && Set.of("Infeasible", "Deferred").contains(value.symbol())) {
            unresizedBecause = value.symbol();
        }
    }

    private PodDecoder(WorkloadDecoder workload) {
        this.workload = workload;
    }

    /** Makes decoders that also read what the extensions ask for. */
    public static Supplier<ObjectDecoder> with(List<PodDecoderExtension> extensions) {
        Schema<WorkloadDecoder> labels = WorkloadDecoder.labelSchema(extensions);
        return () -> new PodDecoder(new WorkloadDecoder(extensions, labels));
    }

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Pod build() {
        String id = uidOrName(uid, namespace, name);
        long grace = Math.max(0, Math.min(graceSeconds, MAX_GRACE_SECONDS));
        Workload owner = workload.build(namespace, name, id, createdAt, phase == Phase.RUNNING);
        List<Container> containers = containers();

        Pod pod = new Pod(
                id,
                namespace,
                name,
                version,
                createdAt,
                owner,
                staticUid,
                Times.isKnown(deletedAt) ? new Pod.Deletion(deletedAt, grace, List.copyOf(finalizers)) : null,
                node.isEmpty() ? null : node,
                new PodStatus(
                        phase,
                        scheduled.changedAt,
                        takenUpAt,
                        ready.changedAt,
                        sandbox,
                        sandboxChangedAt,
                        phaseWriter,
                        containersWriter,
                        debugging,
                        reason,
                        message,
                        conditions()),
                containers,
                traits(owner, containers));
        for (PodDecoderExtension extension : workload.extensions) {
            if (extension.appliesTo(pod, workload.labels)) {
                OwnerDecoder controller = workload.controller;
                pod = extension.complete(
                        pod,
                        workload.labels,
                        new Subject(controller.kind(), namespace, controller.name, controller.uid),
                        specCopy);
            }
        }
        return pod;
    }

    private PodConditions conditions() {
        boolean awaitsNode = node.isEmpty() && phase == Phase.PENDING && scheduled.status != Truth.TRUE;
        return PodConditions.of(
                ready.status,
                ready.reason.equals("ReadinessGatesNotReady") ? ready.message : "",
                disruptedBecause,
                unresizedBecause,
                awaitsNode ? SchedulingDecoder.read(specCopy, scheduled, statusWrittenAt, nominatedNode) : null);
    }

    private PodTraits traits(Workload owner, List<Container> containers) {
        boolean inDoubt = Times.isKnown(deletedAt) || (phase != Phase.SUCCEEDED && ready.status != Truth.TRUE);
        for (Container container : containers) {
            inDoubt |= Times.isKnown(container.detail().runningSince());
        }
        // A drain can begin at any time, and only the labels tell which budget covers a pod.
        boolean mayBeDrained = phase == Phase.RUNNING && !owner.isDaemonSet();
        Map<String, String> labels = inDoubt || mayBeDrained ? labels() : Map.of();
        Resources requests = phase.isTerminal() ? Resources.NONE : requests();
        boolean mayBeMoved = phase == Phase.PENDING && !node.isEmpty() && owner.isReplicaSet();
        Portability portability = mayBeMoved && specCopy != null ? PortabilityDecoder.read(specCopy) : null;
        boolean plain = !optedOut
                && portability == null
                && remoteVolume.isEmpty()
                && !claimsDevices
                && ignore.isEmpty()
                && labels.isEmpty()
                && requests.amounts().isEmpty();
        return plain
                ? PodTraits.NONE
                : TRAITS.intern(new PodTraits(
                        optedOut,
                        List.copyOf(claims),
                        remoteVolume,
                        null,
                        claimsDevices,
                        List.copyOf(imageVolumes),
                        ignore,
                        labels,
                        requests,
                        portability,
                        null));
    }

    /** The containers that run together add up, and an init container runs alone. */
    private Resources requests() {
        Resources together = Resources.NONE;
        Resources alone = ownRequests;
        for (ContainerDecoder spec : specs) {
            if (spec.init && !spec.isSidecar()) {
                alone = alone.atLeast(spec.requests);
            } else {
                together = together.plus(spec.requests);
            }
        }
        return together.atLeast(alone).plus(overhead.build());
    }

    private List<Container> containers() {
        // A file cut down to the status still says which containers there are.
        List<ContainerDecoder> declared = specs.isEmpty() ? statuses : specs;
        boolean restartsAll = false;
        for (ContainerDecoder spec : declared) {
            restartsAll |= spec.restartsAll();
        }
        List<Container> containers = new ArrayList<>(declared.size());
        int inits = 0;
        for (ContainerDecoder spec : declared) {
            Container container = spec.build(statusOf(spec), restartPolicy, restartsAll, memoryLimit);
            containers.add(spec.init ? inits++ : containers.size(), container);
        }
        return List.copyOf(containers);
    }

    /** With no status reported, the spec stands in: its states are all unreported. */
    private ContainerDecoder statusOf(ContainerDecoder spec) {
        for (ContainerDecoder status : statuses) {
            if (status.name.equals(spec.name)) {
                return status;
            }
        }
        return spec;
    }
}
