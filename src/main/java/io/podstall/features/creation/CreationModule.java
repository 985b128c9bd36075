package io.podstall.features.creation;

import io.podstall.core.detect.Classifier;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.ResourceSpec;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.jobs.JobsModule;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

public final class CreationModule implements FeatureModule {
    static final Setting<Duration> AFTER = Setting.duration("detect.createFailureAfter", Duration.ofMinutes(2));

    static final Setting<Duration> REPLACE_AFTER =
            Setting.duration("remediate.replaceStalePod.after", Duration.ofMinutes(5));
    static final Kind KIND = Kind.named("CreateFailure", Kind.OnePer.SUBJECT)
            .worded("cannot create pods", count -> Text.count(count, "workload") + " cannot create pods")
            .withCauses(List.of(CreateCause.values()));

    static final ResourceSpec<Controller> STATEFUL_SETS = spec(ResourceKind.STATEFUL_SET);
    public static final ResourceSpec<Controller> REPLICA_SETS = spec(ResourceKind.REPLICA_SET);
    static final List<ResourceSpec<Controller>> SETS =
            List.of(spec(ResourceKind.DEPLOYMENT), REPLICA_SETS, STATEFUL_SETS, spec(ResourceKind.DAEMON_SET));

    /** Operators use the same reason for other things than pods. */
    private static final Pattern OF_PODS = Pattern.compile(
            "(?i)Error creating( job| deployer pod for \\S+)?: |create (Pod|Claim) \\S+ .{0,600}failed|\\bpods? \"[^\"]*\" is (forbidden|invalid)|POST operation against Pod|Failed to create new replica set");

    static boolean isFailure(Event event) {
        return event.reason().equals(CreateFailure.SET_REFUSED)
                || (event.reason().equals(CreateFailure.FAILED) && tellsOfFailure(event.message()));
    }

    static boolean tellsOfFailure(String message) {
        return OF_PODS.matcher(message).find();
    }

    /** A StatefulSet says the same of each claim that it makes. */
    static boolean isSuccess(Event event) {
        return event.reason().equals(CreateFailure.SET_SCALED)
                || (event.reason().equals(CreateFailure.CREATED)
                        && !event.message().contains("reate Claim "));
    }

    private static ResourceSpec<Controller> spec(ResourceKind kind) {
        return new ResourceSpec<>(
                kind,
                Controller.class,
                () -> new ControllerDecoder(kind),
                ResourceSpec.Read.ALWAYS,
                false,
                (cluster, why) -> why.isRefusal()
                        ? kind.kind() + "s were not examined (" + why
                                + "), so their failures to create pods are judged by Events alone."
                        : null);
    }

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(AFTER, REPLACE_AFTER);
    }

    @Override
    public Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of(ReplaceStalePod.TYPE, RepairSettings.Rule.dryRun(10, RepairSettings.UNLIMITED));
    }

    @Override
    public List<ResourceSpec<?>> resources() {
        return Stream.<ResourceSpec<?>>concat(SETS.stream(), Stream.of(JobsModule.JOBS))
                .toList();
    }

    @Override
    public boolean isRelated(Event event) {
        return isFailure(event) || isSuccess(event);
    }

    @Override
    public PasteReader pasteReader(Classifier classifier, Clues clues) {
        return new CreationPasteReader(clues);
    }

    @Override
    public void install(ModuleContext context) {
        AbandonedRevision.install(context);
        context.addReconciler(
                new CreateReconciler(context, context.byNamespace(settings -> new CreateFailure(settings.get(AFTER)))));
    }
}
