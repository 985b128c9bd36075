package io.podstall.imagecache;

import io.podstall.engine.Engine;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.Reconciler;
import io.podstall.model.ResourceKind;
import io.podstall.model.Signal;
import io.podstall.remedy.Mode;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Proposes the labels of all nodes together, since only so many may be labelled false. */
final class NodeLabelReconciler extends Reconciler<ResourceKind> {
    private Map<String, Signal.OfNode> signals = Map.of();

    NodeLabelReconciler(ModuleContext context) {
        super(context);
        cluster.store(ImageCacheModule.CACHES).onCompleteness(() -> enqueue(ResourceKind.NODE));
        context.nodeHealth.add(latest -> {
            signals = latest;
            reconcileNow(ResourceKind.NODE);
        });
    }

    /** Where kube-fledged is not installed, a dry run for every node would only be noise. */
    @Override
    protected Result reconcile(ResourceKind nodes) {
        Mode mode = context.settings.remedy().mode(NodeLabel.TYPE);
        boolean wanted = mode == Mode.ENFORCE || (mode == Mode.DRY_RUN && !cluster.isAbsent(ResourceKind.IMAGE_CACHE));
        Duration window = context.get(Engine.HEALTH_HYSTERESIS);
        return wanted && cluster.nodes.isListed()
                ? new Result(List.of(), NodeLabel.forAll(cluster.nodes.all(), signals, window))
                : Result.NONE;
    }
}
