package io.podstall.features.volumes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.engine.Store;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Follows VolumeAttachments, by name, and remembers since when each has been of no use. */
final class AttachmentReconciler extends Reconciler<String> {
    private static final int MAX_REMOVED_NODES = 5000;

    private final Cache<String, Instant> removedNodes = Caffeine.newBuilder()
            .maximumSize(MAX_REMOVED_NODES)
            .executor(Runnable::run)
            .build();
    private final StaleAttachment detector;
    private final Store<Attachment> attachments;
    private final Store<Claim> claims;
    private final Index<String> byNode;
    private final Set<String> doubtful = new HashSet<>();
    private final Map<String, Instant> idleSince = new HashMap<>();

    AttachmentReconciler(ModuleContext context) {
        super(context, ResourceKind.ATTACHMENT, ResourceKind.CLAIM);
        this.attachments = cluster.store(VolumesModule.ATTACHMENTS);
        this.claims = cluster.store(VolumesModule.CLAIMS);
        this.detector = new StaleAttachment(context.get(VolumesModule.ORPHAN_AFTER));
        this.byNode = Index.ofNames(attachments, Attachment::node);
        Index<String> byVolume = Index.ofNames(attachments, Attachment::volume);
        Runnable enqueueAll = () -> attachments.names().forEach(this::enqueue);
        attachments.onChange((before, after) -> {
            String name = requireNonNullElse(before, after).subject().name();
            // The name follows from the volume and the node, so a later attachment takes it again.
            if (before == null || after == null || !before.subject().equals(after.subject())) {
                idleSince.remove(name);
                enqueueOn(requireNonNullElse(before, after).node());
            }
            enqueue(name);
        });
        claims.onChange((before, after) -> {
            // A claim that was not known may have been what kept any attachment in possible use.
            if (before == null) {
                doubtful.forEach(this::enqueue);
                doubtful.clear();
            }
            byVolume.get(requireNonNullElse(after, before).volume()).forEach(this::enqueue);
        });
        context.onEvent(event -> {
            if (isNodeRemoval(event)) {
                removedNodes.put(event.about().name(), event.lastSeen());
            }
        });
        claims.onCompleteness(enqueueAll);
        cluster.nodes.onCompleteness(enqueueAll);
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null || !before.volumesInUse().equals(after.volumesInUse())) {
                enqueueOn(requireNonNullElse(before, after).name());
            }
        });
        cluster.pods.onChange((before, after) -> {
            Pod pod = requireNonNullElse(after, before);
            if (!pod.traits().claims().isEmpty()) {
                enqueueOn(pod.node());
            }
        });
    }

    private void enqueueOn(@Nullable String node) {
        byNode.get(node).forEach(this::enqueue);
    }

    @Override
    protected Result reconcile(String name) {
        doubtful.remove(name);
        Attachment attachment = attachments.get(name);
        if (attachment == null) {
            return Result.NONE;
        }
        StaleAttachment.Use use = useOf(attachment);
        if (use == StaleAttachment.Use.POSSIBLE) {
            idleSince.remove(name);
        } else {
            idleSince.putIfAbsent(name, time.arrival());
        }
        Instant watchedSince = idleSince.getOrDefault(name, Times.UNKNOWN);
        return new Result(detector.inspect(attachment, use, watchedSince, lastSignOf(attachment.node())).stream()
                .toList());
    }

    static boolean isNodeRemoval(Event event) {
        return event.reason().equals("RemovingNode") || event.reason().equals("DeletingNode");
    }

    /** A kubelet writes its status whenever the volumes that it uses change. */
    private Instant lastSignOf(String name) {
        Node node = cluster.nodes.get(name);
        return node == null ? requireNonNullElse(removedNodes.getIfPresent(name), Times.UNKNOWN) : node.heartbeatAt();
    }

    private StaleAttachment.Use useOf(Attachment attachment) {
        if (cluster.isGone(attachment.node())) {
            return StaleAttachment.Use.NODE_GONE;
        }
        // Nodes are known only where the whole cluster is, and so every pod.
        if (attachment.volume().isEmpty()
                || !cluster.nodes.covers(attachment.node())
                || cluster.isAbsent(ResourceKind.POD)) {
            return StaleAttachment.Use.POSSIBLE;
        }
        if (cluster.pods
                .streamOn(attachment.node())
                .anyMatch(pod -> mayUse(pod, attachment, attachment.volume()::equals))) {
            return StaleAttachment.Use.POSSIBLE;
        }
        if (!attachment.isUsedBy(requireNonNull(cluster.nodes.get(attachment.node())))) {
            return StaleAttachment.Use.NO_POD;
        }
        // One scan cannot tell a pod that went a moment ago from one that went last week, but the kubelet can.
        boolean unmounting = !Times.isKnown(time.arrival());
        return unmounting || mayShareItsDisk(attachment) ? StaleAttachment.Use.POSSIBLE : StaleAttachment.Use.NO_POD;
    }

    /** Volumes with one handle share an attachment, which names only the first. So any volume with none may be using it. */
    private boolean mayShareItsDisk(Attachment attachment) {
        Set<String> attached = byNode.get(attachment.node()).stream()
                .map(name -> requireNonNull(attachments.get(name)).volume())
                .collect(Collectors.toSet());
        return cluster.pods
                .streamOn(attachment.node())
                .anyMatch(pod -> mayUse(pod, attachment, volume -> !attached.contains(volume)));
    }

    /** A finished pod gives up its volumes, but one that is stuck on its way out may still hold them. */
    private boolean mayUse(Pod pod, Attachment attachment, Predicate<String> isItsVolume) {
        if (pod.phase().isTerminal() && pod.deletion() == null) {
            return false;
        }
        for (String name : pod.traits().claims()) {
            Claim claim = claims.get(pod.namespace() + "/" + name);
            if (claim == null) {
                doubtful.add(attachment.subject().name());
            }
            if (claim == null || isItsVolume.test(claim.volume())) {
                return true;
            }
        }
        return false;
    }
}
