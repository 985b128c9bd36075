package io.podstall.features.scheduling;

import io.podstall.core.explain.PastedCluster;
import io.podstall.core.explain.PastedFields;
import io.podstall.core.explain.PastedObject;
import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Resources;
import io.podstall.model.util.Quantities;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The nodes, claims and volumes that a text describes. */
final class PastedSurroundings implements Surroundings {
    private static final Pattern NODE_COUNT = Pattern.compile("\\b0/(\\d{1,6}) nodes");
    private static final Map<String, String> ACCESS_MODES =
            Map.of("RWO", "ReadWriteOnce", "ROX", "ReadOnlyMany", "RWX", "ReadWriteMany", "RWOP", "ReadWriteOncePod");

    private final PastedCluster cluster;
    private final Storage storage;
    private final boolean hasAllNodes;
    private final Map<String, Resources> taken = new HashMap<>();
    private final Map<String, PastedObject> claims = new HashMap<>();

    PastedSurroundings(PastedCluster cluster) {
        this.cluster = cluster;
        List<StorageClass> classes = cluster.described(ResourceKind.STORAGE_CLASS).stream()
                .map(one -> new StorageClass(one.subject(), one.fields().text("Provisioner")))
                .toList();
        storage = new Storage(
                classes,
                false,
                cluster.described(ResourceKind.VOLUME).stream()
                        .map(PastedSurroundings::volumeOf)
                        .toList(),
                false);
        // The scheduler says how many there are.
        hasAllNodes = !cluster.nodes().isEmpty()
                && cluster.all(ResourceKind.POD).stream()
                        .flatMap(pod -> pod.events().stream())
                        .filter(event -> event.reason().equals(Unschedulable.FAILED))
                        .max(Comparator.comparing(Event::lastSeen))
                        .flatMap(event ->
                                NODE_COUNT.matcher(event.message()).results().findFirst())
                        .filter(count -> Integer.parseInt(count.group(1))
                                <= cluster.nodes().size())
                        .isPresent();
        cluster.described(ResourceKind.NODE)
                .forEach(node -> taken.put(node.subject().name(), node.fields().amounts(PastedFields.ALLOCATED)));
        cluster.all(ResourceKind.CLAIM)
                .forEach(claim -> claims.putIfAbsent(claim.subject().name(), claim));
    }

    private static Volume volumeOf(PastedObject volume) {
        PastedFields fields = volume.fields();
        List<String> modes = Stream.of(fields.text("Access Modes").split(","))
                .map(mode -> ACCESS_MODES.getOrDefault(mode, mode))
                .toList();
        return new Volume(
                volume.subject(),
                fields.text("StorageClass"),
                Quantities.parse(fields.text("Capacity")),
                modes,
                fields.pairs("Labels"),
                fields.text("VolumeMode").equals("Block"),
                fields.text("Claim"),
                volume.status().equals("Released"));
    }

    /** The most telling of its Events. Empty if it has a volume, or has only just asked for one. */
    static Optional<Event> wordOn(PastedObject claim) {
        List<Event> events = claim.events();
        if (claim.status().equals("Bound")
                || events.stream().anyMatch(event -> event.reason().equals("ProvisioningSucceeded"))) {
            return Optional.empty();
        }
        return events.stream()
                .filter(event -> SchedulingModule.isClaimReason(event.reason()))
                .reduce(SchedulingModule::moreTelling)
                // Every new claim says once that it is being provisioned.
                .filter(event -> event.count() > 1 || !event.reason().endsWith("Provisioning"));
    }

    Optional<Subcause> whyUnbound(PastedObject claim) {
        PastedFields fields = claim.fields();
        Claim.Request request = fields.has("StorageClass")
                ? Claim.Request.ofClass(fields.text("StorageClass"), fields.text("Volume"))
                : null;
        return claim.status().equals("Bound")
                ? Optional.empty()
                : storage.whyUnbound(claim.subject(), request, wordOn(claim));
    }

    @Override
    public Optional<Subcause> whyUnbound(Pod pod) {
        return claimsOf(pod).flatMap(claim -> whyUnbound(claim).stream()).findFirst();
    }

    @Override
    public List<Event> claimEvents(Pod pod) {
        return claimsOf(pod).flatMap(claim -> wordOn(claim).stream()).toList();
    }

    @Override
    public NodeFit fitOf(Placement placement) {
        return NodeFit.of(placement, cluster.nodes(), hasAllNodes);
    }

    @Override
    public Room roomFor(Placement placement) {
        return hasAllNodes
                ? Room.of(placement, cluster.nodes(), node -> taken.getOrDefault(node.name(), Resources.NONE))
                : Room.UNKNOWN;
    }

    boolean isWaitedFor(PastedObject claim) {
        return cluster.all(ResourceKind.POD).stream()
                .anyMatch(pod ->
                        pod.fields().list("ClaimName").contains(claim.subject().name()));
    }

    private Stream<PastedObject> claimsOf(Pod pod) {
        return pod.traits().claims().stream().flatMap(name -> Stream.ofNullable(claims.get(name)));
    }
}
