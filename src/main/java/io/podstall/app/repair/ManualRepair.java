package io.podstall.app.repair;

import static java.util.Objects.requireNonNull;

import io.podstall.app.config.Configuration;
import io.podstall.app.scan.LiveInput;
import io.podstall.app.scan.OneShotScan;
import io.podstall.cluster.executor.ApiAccess;
import io.podstall.cluster.executor.ClusterAccess;
import io.podstall.cluster.executor.SingleRepair;
import io.podstall.cluster.kube.AccessReviews;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.EventWriter;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.LedgerMap;
import io.podstall.cluster.kube.ServerClock;
import io.podstall.cluster.kube.Target;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Setting;
import io.podstall.core.engine.Snapshot;
import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Repair;
import io.podstall.features.creation.ReplaceStalePod;
import io.podstall.features.imagecache.FailCachePod;
import io.podstall.features.imagecache.RetryCache;
import io.podstall.features.imagecache.UnwedgeCache;
import io.podstall.features.nodes.MovePod;
import io.podstall.features.nodes.NodesModule;
import io.podstall.features.nodes.TaintNode;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.util.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A repair of one object that a person asks for. It skips the mode and the waiting time, and no other check. */
public final class ManualRepair {
    /** markNode and labelNode are not among them, since only the service would keep what they write up to date. */
    private static final Map<ObjectRef.Type, List<RepairType>> BY_TARGET = Map.of(
            ObjectRef.Type.POD, List.of(ForceDelete.TYPE, FailCachePod.TYPE, MovePod.TYPE, ReplaceStalePod.TYPE),
            ObjectRef.Type.NODE, List.of(TaintNode.TYPE),
            ObjectRef.Type.IMAGE_CACHE, List.of(RetryCache.TYPE, UnwedgeCache.TYPE, ForceDelete.TYPE));

    private static final Verdict TAINTED_ALREADY =
            Verdict.because(TaintNode.TYPE, RefusalReason.IN_PLACE, "the node is tainted already");

    private final Api api;
    private final ObjectRef target;
    private final List<RepairType> repairTypes;
    private final Configuration configuration;
    private final ClusterAccess cluster;

    /** Throws {@link BadInputException} unless it names something that can be repaired. */
    public static ObjectRef parse(String argument) {
        ObjectRef object = ObjectRef.parse(argument);
        if (!BY_TARGET.containsKey(object.type())) {
            throw new BadInputException("\"" + argument + "\" cannot be repaired; name a pod/, node/ or imagecache/");
        }
        return object;
    }

    public ManualRepair(Api api, ObjectRef target, Configuration configuration, String stateNamespace) {
        this.api = api;
        this.target = target;
        this.repairTypes = requireNonNull(BY_TARGET.get(target.type()));
        this.configuration = new Configuration(
                configuration.catalogue(),
                configuration.repair().enforcing(repairTypes),
                configuration.publish(),
                withoutWaits(configuration.modules()));
        this.cluster = new ApiAccess(api, new LedgerMap(api, stateNamespace), false);
    }

    private ModuleSet withoutWaits(ModuleSet modules) {
        Map<Setting<?>, Object> values = new HashMap<>(modules.values());
        values.replaceAll(
                (setting, value) -> setting.path().matches("remediate\\.\\w+\\.after") ? Duration.ZERO : value);
        values.put(NodesModule.BY_HAND, true);
        return new ModuleSet(modules.all(), values);
    }

    /** It reads the whole cluster, since blame and the breaker rest on all of it. Nothing is written. */
    public Proposal propose() throws KubeException, InterruptedException {
        if (api.getWithRetries(Target.of(target)).isEmpty()) {
            throw new BadInputException("there is no " + target);
        }
        OneShotScan scan = new OneShotScan(configuration, null);
        new LiveInput(api.connection(), null).readInto(scan);
        ServerClock clock = api.connection().clock();
        scan.recallNotes(SingleRepair.notesIn(cluster, clock.instant()), clock.instant());
        FindingsView all = scan.assess(clock.instant());
        if (scan.mayHaveMissed()) {
            throw new BadInputException(
                    "no repair is safe without the whole picture: " + String.join(" ", all.notExamined()));
        }
        Snapshot snapshot = scan.snapshot();
        Guards guards = snapshot.guards().of(new Guards.Replica(true, true, clock.lead()));
        SingleRepair executor = new SingleRepair(cluster, guards, clock);

        List<Verdict> verdicts = new ArrayList<>();
        for (Repair repair : repairsOfTarget(snapshot)) {
            // Asking twice must not reopen the node.
            Verdict verdict = repair.effect() == Repair.Effect.REPAIR ? executor.rehearse(repair) : TAINTED_ALREADY;
            verdicts.add(verdict);
            if (verdict.outcome() == Verdict.Outcome.DRY_RUN) {
                return new Proposal(target, all.only(this::concernsTarget, 0), verdicts, repair, guards);
            }
        }
        return new Proposal(target, all.only(this::concernsTarget, 0), verdicts, null, guards);
    }

    private List<Repair> repairsOfTarget(Snapshot snapshot) {
        return snapshot.repairs().stream()
                .filter(repair -> repairTypes.contains(repair.about().repairType())
                        && target.is(repair.about().subject()))
                .sorted(Comparator.comparingInt(
                        repair -> repair.about().repairType().priority()))
                .toList();
    }

    private boolean concernsTarget(Finding finding) {
        return target.is(finding.subject())
                || (target.type() == ObjectRef.Type.NODE && target.name().equals(finding.node()))
                || Stream.ofNullable(finding.suspects().workload()).anyMatch(target::owns);
    }

    /** For after a question, to which the answer can come much later. */
    public Proposal proposeAgain(Proposal agreed) throws KubeException, InterruptedException {
        Proposal now = propose();
        if (!now.isSameAs(agreed)) {
            throw new BadInputException("the cluster has changed since the repair was proposed; run the command again");
        }
        return now;
    }

    /** The Event comes first, so that no repair is made without a record of who asked. */
    public Verdict make(Proposal proposal, Consumer<String> onNote) throws KubeException, InterruptedException {
        Repair repair = requireNonNull(proposal.repair());
        Repair.Case about = repair.about();
        String user = new AccessReviews(api).self().orElse("an unknown user");
        String asked = user + " asked for " + about.repairType() + " with podstall repair";
        new EventWriter(api).write(about.subject(), false, "RepairRequested", asked, asked);
        Verdict verdict = new SingleRepair(
                        cluster, proposal.guards(), api.connection().clock())
                .make(repair, waiting -> onNote.accept(waiting.detail() + "; waiting for it to begin"));
        try {
            new EventWriter(api)
                    .write(
                            about.subject(),
                            !verdict.outcome().wasMade(),
                            "Repair" + verdict.outcome(),
                            asked,
                            verdict.summary() + " (" + asked + ")");
        } catch (KubeException e) {
            onNote.accept("the outcome is in no Event: " + e.getMessage());
        }
        return verdict;
    }
}
