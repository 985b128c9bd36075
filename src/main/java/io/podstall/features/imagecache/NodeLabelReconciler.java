package io.podstall.features.imagecache;

import io.podstall.core.engine.Engine;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.repair.Mode;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Proposes the labels of all nodes together, since only so many may be labelled false. */
final class NodeLabelReconciler extends Reconciler<ResourceKind> {
    private Map<String, Signal.OfNode> signals = Map.of();

    NodeLabelReconciler(ModuleContext context) {
        super(context);
        cluster.store(ImageCacheModule.CACHES).onCompleteness(() -> enqueue(ResourceKind.NODE));
        context.onNodeHealth(latest -> {
            signals = latest;
            reconcileNow(ResourceKind.NODE);
        });
    }

    /** Where kube-fledged is not installed, a dry run for every node would only be noise. */
    @Override
    protected Result reconcile(ResourceKind nodes) {
        Mode mode = context.settings.repair().mode(NodeLabel.TYPE);
        boolean wanted = mode == Mode.ENFORCE || (mode == Mode.DRY_RUN && !cluster.isAbsent(ResourceKind.IMAGE_CACHE));
        Duration window = context.get(Engine.HEALTH_HYSTERESIS);
        return wanted && cluster.nodes.isListed()
                ? new Result(List.of(), NodeLabel.forAll(cluster.nodes.all(), signals, window))
                : Result.NONE;
    }
}
