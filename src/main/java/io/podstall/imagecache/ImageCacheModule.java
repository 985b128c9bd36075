package io.podstall.imagecache;

import static io.podstall.remedy.RemedySettings.UNLIMITED;

import io.podstall.codec.PodDecoderExtension;
import io.podstall.engine.ClusterState;
import io.podstall.engine.FeatureModule;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.ResourceSpec;
import io.podstall.engine.Setting;
import io.podstall.model.Absence;
import io.podstall.model.ImageCache;
import io.podstall.model.Kind;
import io.podstall.model.Pod;
import io.podstall.model.Repair;
import io.podstall.model.ResourceKind;
import io.podstall.model.Signal;
import io.podstall.remedy.ForceDelete;
import io.podstall.remedy.Mode;
import io.podstall.remedy.RemedySettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class ImageCacheModule implements FeatureModule {
    public static final Setting<Duration> PULL_DEADLINE = Setting.duration("cache.pullDeadline", Duration.ofMinutes(5));
    public static final Setting<Duration> REFRESH_FREQUENCY =
            Setting.duration("cache.refreshFrequency", Duration.ofMinutes(15));
    public static final Setting<Duration> RETRY_AFTER =
            Setting.duration("remediate.retryCache.after", Duration.ofSeconds(30));
    public static final Setting<Integer> RETRY_ATTEMPTS =
            new Setting<>("remediate.retryCache.attempts", Integer.class, 5);

    public static final Kind KIND = Kind.named("CacheFault", Kind.OnePer.CAUSE)
            .worded("has a cache fault", count -> "the image cache is at fault")
            .withCauses(
                    Kind.Severity.WARNING,
                    List.of(
                            CacheFaults.WEDGED,
                            CacheFaults.OPERATION_FAILED,
                            CacheFaults.CONTROLLER_UNRESPONSIVE,
                            CacheFaults.PURGE_LOST))
            .withCauses(Kind.Severity.INFO, List.of(CacheFaults.IMAGE_MISSING));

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
        return List.of(CacheJobDecoder.EXTENSION);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PULL_DEADLINE, REFRESH_FREQUENCY, RETRY_AFTER, RETRY_ATTEMPTS);
    }

    @Override
    public Map<Repair, RemedySettings.Rule> repairs() {
        return Map.of(
                FailCachePod.TYPE,
                RemedySettings.Rule.dryRun(5000, UNLIMITED),
                RetryCache.TYPE,
                RemedySettings.Rule.dryRun(30, UNLIMITED),
                UnwedgeCache.TYPE,
                RemedySettings.Rule.dryRun(6, UNLIMITED),
                NodeLabel.TYPE,
                RemedySettings.Rule.dryRun(UNLIMITED, UNLIMITED));
    }

    @Override
    public List<String> warnings(RemedySettings settings) {
        return settings.mode(UnwedgeCache.TYPE) == Mode.ENFORCE && settings.mode(ForceDelete.TYPE) == Mode.DRY_RUN
                ? List.of(
                        "unwedgeCache is enforced, and force-deletes surplus job pods although forceDeletePod is a dry run. "
                                + "They count against its budget; set its mode to disabled to stop them")
                : List.of();
    }

    @Override
    public boolean concerns(Pod pod) {
        return pod.traits().cacheJob() != null && !pod.phase().isTerminal();
    }

    @Override
    public void install(ModuleContext context) {
        CacheReconciler caches = new CacheReconciler(context, new CachePods(context));
        context.reconcilers.add(caches);
        context.reconcilers.add(new NodeLabelReconciler(context));
        context.podRemedies.add(caches::reviseRemedies);
        context.surveyParts.add(survey ->
                survey.with(survey.assessment(), new Signal.All(survey.signals().nodes(), caches.signals())));
    }

    private static @Nullable String gap(ClusterState cluster, Absence why) {
        return why.isRefusal()
                        || cluster.pods.anyNeeds(
                                ResourceKind.IMAGE_CACHE, pod -> pod.traits().cacheJob() != null)
                ? "ImageCaches were not examined (" + why + "), so their faults cannot be found."
                : null;
    }
}
