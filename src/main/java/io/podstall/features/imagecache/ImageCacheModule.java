package io.podstall.features.imagecache;

import static io.podstall.core.repair.RepairSettings.UNLIMITED;

import io.podstall.codec.PodDecoderExtension;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Setting;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Absence;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class ImageCacheModule implements FeatureModule {
    /** No file can give this value, so it shows that a setting was left to the controller's flag. */
    private static final Duration UNSET = Duration.ofSeconds(-1);

    public static final Setting<Duration> PULL_DEADLINE = Setting.duration("cache.pullDeadline", UNSET);
    public static final Setting<Duration> REFRESH_FREQUENCY = Setting.duration("cache.refreshFrequency", UNSET);
    public static final Setting<Duration> RETRY_AFTER =
            Setting.duration("remediate.retryCache.after", Duration.ofSeconds(30));
    public static final Setting<Integer> RETRY_ATTEMPTS =
            new Setting<>("remediate.retryCache.attempts", Integer.class, 5);

    public static final Kind KIND = Kind.named("CacheFault", Kind.OnePer.CAUSE)
            .worded("has a cache fault", count -> "the image cache is at fault")
            .withCauses(List.of(CacheCause.values()));

    static final ResourceSpec<ImageCache> CACHES = new ResourceSpec<>(
            ResourceKind.IMAGE_CACHE,
            ImageCache.class,
            ImageCacheDecoder::new,
            ResourceSpec.Read.ALWAYS,
            true,
            ImageCacheModule::gap);

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<ResourceSpec<?>> resources() {
        return List.of(CACHES);
    }

    @Override
    public List<PodDecoderExtension> podDecoders() {
        return List.of(CacheJobDecoder.EXTENSION, new ControllerFlagsDecoder());
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PULL_DEADLINE, REFRESH_FREQUENCY, RETRY_AFTER, RETRY_ATTEMPTS);
    }

    @Override
    public Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of(
                FailCachePod.TYPE,
                RepairSettings.Rule.dryRun(5000, UNLIMITED),
                RetryCache.TYPE,
                RepairSettings.Rule.dryRun(120, UNLIMITED),
                UnwedgeCache.TYPE,
                RepairSettings.Rule.dryRun(30, UNLIMITED),
                NodeLabel.TYPE,
                RepairSettings.Rule.dryRun(UNLIMITED, UNLIMITED));
    }

    @Override
    public boolean concerns(Pod pod) {
        return pod.traits().cacheJob() != null && !pod.phase().isTerminal();
    }

    @Override
    public void install(ModuleContext context) {
        CacheReconciler caches = new CacheReconciler(context, new CachePods(context));
        context.addReconciler(caches);
        context.addReconciler(new NodeLabelReconciler(context));
        context.addPodRepairs(caches::reviseRepairs);
        context.addCacheSignals(caches::signals);
        context.addNotes(caches.notes);
    }

    private static @Nullable String gap(ClusterState cluster, Absence why) {
        return why.isRefusal()
                        || cluster.pods.anyNeeds(
                                ResourceKind.IMAGE_CACHE, pod -> pod.traits().cacheJob() != null)
                ? "ImageCaches were not examined (" + why + "), so their faults cannot be found."
                : null;
    }
}
