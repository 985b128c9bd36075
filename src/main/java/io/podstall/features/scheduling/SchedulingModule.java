package io.podstall.features.scheduling;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Scheduling;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.List;

public final class SchedulingModule implements FeatureModule {
    static final Setting<Duration> AFTER = Setting.duration("detect.unschedulableAfter", Duration.ofMinutes(5));

    static final Kind KIND = Kind.named("Unschedulable", Kind.OnePer.SUBJECT)
            .worded("cannot be scheduled", count -> Text.count(count, "pod") + " cannot be scheduled")
            .withCauses(List.of(ScheduleCause.values()));

    static final ResourceSpec<Volume> VOLUMES = new ResourceSpec<>(
            ResourceKind.VOLUME,
            Volume.class,
            PersistentVolumeDecoder::new,
            ResourceSpec.Read.FOR_UNBOUND_CLAIMS,
            false,
            gap("PersistentVolumes"));
    static final ResourceSpec<StorageClass> CLASSES = new ResourceSpec<>(
            ResourceKind.STORAGE_CLASS,
            StorageClass.class,
            StorageClass.Decoder::new,
            ResourceSpec.Read.FOR_UNBOUND_CLAIMS,
            false,
            gap("StorageClasses"));

    /** From the least telling. WaitForFirstConsumer is left out, since every unused claim repeats it. */
    private static final List<String> CLAIM_REASONS =
            List.of("ExternalProvisioning", "Provisioning", "FailedBinding", "VolumeMismatch", "ProvisioningFailed");

    private static ResourceSpec.Gap gap(String kinds) {
        return (cluster, why) ->
                cluster.store(VolumesModule.CLAIMS).all().stream().anyMatch(claim -> claim.request() != null)
                        ? kinds + " were not examined (" + why
                                + "), so a claim that has no volume cannot be compared with them."
                        : null;
    }

    public static boolean lacksRoom(Pod pod) {
        Scheduling scheduling = pod.status().conditions().scheduling();
        return scheduling != null && scheduling.message().contains("Insufficient ");
    }

    static boolean isOfAClaim(Event event) {
        return event.about().kind().equals(ResourceKind.CLAIM.kind()) && isClaimReason(event.reason());
    }

    static boolean isClaimReason(String reason) {
        return CLAIM_REASONS.contains(reason);
    }

    /** Of two Events under one claim's name. */
    static Event moreTelling(Event held, Event event) {
        int order = held.about().equals(event.about())
                ? CLAIM_REASONS.indexOf(held.reason()) - CLAIM_REASONS.indexOf(event.reason())
                : 0;
        return order > 0 || (order == 0 && held.lastSeen().isAfter(event.lastSeen())) ? held : event;
    }

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(AFTER);
    }

    @Override
    public List<ResourceSpec<?>> resources() {
        return List.of(VolumesModule.CLAIMS, VOLUMES, CLASSES);
    }

    @Override
    public boolean concerns(Pod pod) {
        return Unschedulable.awaitsNode(pod);
    }

    @Override
    public boolean isEvidence(Event event) {
        return event.reason().equals(Unschedulable.FAILED) || Autoscaler.wrote(event);
    }

    @Override
    public boolean isRelated(Event event) {
        return isOfAClaim(event);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new SchedulingPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        Surroundings around = new ClusterSurroundings(context);
        context.addDetector(settings -> new Unschedulable(settings.get(AFTER), around));
    }
}
