package io.podstall.features.deletion;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.ClusterState;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.features.volumes.VolumesModule;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

public final class DeletionModule implements FeatureModule {
    static final Setting<Duration> AFTER = Setting.duration("detect.deletionBlockedAfter", Duration.ofMinutes(10));

    static final Kind KIND = Kind.named("DeletionBlocked", Kind.OnePer.SUBJECT)
            .worded("holds up a drain", count -> Text.count(count, "object") + " cannot be removed")
            .withCauses(List.of(BlockCause.values()));

    static final ResourceSpec<Budget> BUDGETS = new ResourceSpec<>(
            ResourceKind.BUDGET,
            Budget.class,
            BudgetDecoder::new,
            ResourceSpec.Read.WHOLE_CLUSTER,
            false,
            (cluster, why) -> why.isRefusal() || holdsPodsOnACordonedNode(cluster)
                    ? "PodDisruptionBudgets were not examined (" + why + "), so a drain that is stuck cannot be found."
                    : null);

    private static boolean holdsPodsOnACordonedNode(ClusterState cluster) {
        return cluster.nodes.all().stream()
                .filter(Node::isCordoned)
                .flatMap(node -> cluster.pods.streamOn(node.name()))
                .anyMatch(BlockedEviction::mustBeEvicted);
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
        return List.of(VolumesModule.CLAIMS, BUDGETS);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new DeletionPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        Function<String, Duration> tolerances = context.byNamespace(settings -> settings.get(AFTER));
        context.addReconciler(new TerminatingReconciler(context, tolerances));
        context.addReconciler(new DrainReconciler(context, tolerances));
    }
}
