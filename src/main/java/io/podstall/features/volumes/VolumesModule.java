package io.podstall.features.volumes;

import static io.podstall.core.repair.RepairSettings.UNLIMITED;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Setting;
import io.podstall.core.engine.Store;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class VolumesModule implements FeatureModule {
    public static final Setting<Duration> ORPHAN_AFTER = Setting.duration("detect.orphanAfter", Duration.ofMinutes(10));

    static final ResourceSpec<Attachment> ATTACHMENTS = new ResourceSpec<>(
            ResourceKind.ATTACHMENT,
            Attachment.class,
            AttachmentDecoder::new,
            ResourceSpec.Read.WHOLE_CLUSTER,
            true,
            (cluster, why) -> gap(ResourceKind.ATTACHMENT, cluster, why));
    public static final ResourceSpec<Claim> CLAIMS = new ResourceSpec<>(
            ResourceKind.CLAIM,
            Claim.class,
            ClaimDecoder::new,
            ResourceSpec.Read.ONE_SHOT,
            false,
            (cluster, why) -> why == Absence.ONE_NAMESPACE ? null : gap(ResourceKind.CLAIM, cluster, why));

    /** The names under which {@link #CLAIMS} holds the pod's claims. */
    public static Stream<String> claimsOf(Pod pod) {
        return pod.traits().claims().stream().map(claim -> pod.namespace() + "/" + claim);
    }

    @Override
    public List<Kind> kinds() {
        return List.of(Orphans.KIND);
    }

    @Override
    public List<ResourceSpec<?>> resources() {
        return List.of(ATTACHMENTS, CLAIMS);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(ORPHAN_AFTER);
    }

    @Override
    public Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of(NodeReport.REMOVE_ORPHAN, RepairSettings.Rule.dryRun(UNLIMITED, UNLIMITED));
    }

    @Override
    public boolean isRelated(Event event) {
        return AttachmentReconciler.isNodeRemoval(event);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new OrphanPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        context.addReconciler(new OrphanReconciler(context));
        context.addReconciler(new AttachmentReconciler(context));
        Store<Claim> claims = context.cluster.store(CLAIMS);
        context.addStorageDrivers(pod -> claimsOf(pod)
                .flatMap(name -> Stream.ofNullable(claims.get(name)))
                .filter(claim -> !claim.driver().isEmpty())
                .collect(Collectors.toMap(Claim::volume, Claim::driver, (first, second) -> first)));
        DiskCoverage coverage = new DiskCoverage(context.cluster);
        context.addLink(StaleAttachment::linked);
        context.addDiskGaps(coverage::gapsAt);
    }

    private static @Nullable String gap(ResourceKind kind, ClusterState cluster, Absence why) {
        return why.isRefusal()
                        || cluster.pods.anyNeeds(
                                kind, pod -> !pod.traits().claims().isEmpty())
                ? kind.kind() + "s were not examined (" + why + "), so stale attachments"
                        + (kind == ResourceKind.CLAIM ? " and claims that are stuck terminating" : "")
                        + " can be missed."
                : null;
    }
}
