package io.podstall.features.nodes;

import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Setting;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import java.time.Duration;
import java.util.List;
import java.util.Map;

public final class NodesModule implements FeatureModule {
    static final Setting<Duration> TAINT_AFTER = Setting.duration("remediate.taintNode.after", Duration.ofMinutes(5));
    static final Setting<Duration> PROBATION =
            Setting.duration("remediate.taintNode.liftAfter", Duration.ofMinutes(10));
    static final Setting<Integer> MAX_TAINTED = new Setting<>("remediate.taintNode.maxPercent", Integer.class, 10);
    static final Setting<Duration> MARK_AFTER = Setting.duration("remediate.markNode.after", Duration.ofMinutes(15));
    static final Setting<Integer> MAX_MARKED = new Setting<>("remediate.markNode.maxPercent", Integer.class, 10);
    static final Setting<Duration> MOVE_AFTER = Setting.duration("remediate.movePod.after", Duration.ofMinutes(5));

    /** No file sets it: {@code podstall repair} does. */
    public static final Setting<Boolean> BY_HAND = new Setting<>("byHand", Boolean.class, false);

    static final String HALTED = "repairs are paused, or the ledger cannot be read";

    @Override
    public List<Kind> kinds() {
        return List.of();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(TAINT_AFTER, PROBATION, MAX_TAINTED, MARK_AFTER, MAX_MARKED, MOVE_AFTER);
    }

    @Override
    public Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of(
                TaintNode.TYPE, RepairSettings.Rule.dryRun(10, 3),
                MarkNode.TYPE, RepairSettings.Rule.dryRun(2, 1),
                MovePod.TYPE, RepairSettings.Rule.dryRun(120, 60));
    }

    @Override
    public void install(ModuleContext context) {
        context.addReconciler(new NodeRepairReconciler(context));
    }
}
