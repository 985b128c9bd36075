package io.podstall.app.service;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.FeatureModule;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Setting;
import io.podstall.core.repair.Fresh;
import io.podstall.core.repair.Lookup;
import io.podstall.core.repair.Mode;
import io.podstall.core.repair.Plan;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A whole feature in one file: pods that have wobbled too often are found, and deleted. */
final class ToyModule implements FeatureModule {
    private static final Cause LOOSE_SCREW = new Cause.Named("LooseScrew", "Tighten it.");
    private static final Kind KIND = Kind.named("Wobbly", Kind.OnePer.SUBJECT)
            .worded("wobbles", count -> Text.count(count, "pod") + " wobbling")
            .withCauses(List.of(LOOSE_SCREW));
    private static final Setting<Integer> LIMIT = new Setting<>("detect.wobbleLimit", Integer.class, 100);
    private static final RepairType DELETE = RepairType.named("deleteWobbler", 100);

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(LIMIT);
    }

    @Override
    public Map<RepairType, RepairSettings.Rule> repairTypes() {
        return Map.of(DELETE, new RepairSettings.Rule(Mode.DRY_RUN, 3, RepairSettings.UNLIMITED));
    }

    @Override
    public boolean concerns(Pod pod) {
        return pod.name().startsWith("toy");
    }

    @Override
    public boolean isEvidence(Event event) {
        return event.reason().equals("Wobbled");
    }

    @Override
    public void install(ModuleContext context) {
        int limit = context.settings.modules().get(LIMIT);
        context.addSharedDetector(view -> view.events().all().stream()
                .filter(event -> isEvidence(event) && event.count() >= limit)
                .findFirst()
                .map(event -> new Suspicion(finding(view.pod(), event), event.lastSeen())));
        context.addPodRepairs((view, suspicions, proposed) -> Stream.concat(
                        proposed.stream(),
                        suspicions.stream()
                                .map(Suspicion::finding)
                                .filter(finding -> finding.kind().equals(KIND))
                                .map(finding -> new Delete(view.pod(), finding)))
                .toList());
    }

    private static Finding finding(Pod pod, Event event) {
        return Finding.of(
                        KIND,
                        LOOSE_SCREW,
                        pod.subject(),
                        pod.node(),
                        event.firstSeen(),
                        List.of(Evidence.seen(event.message())),
                        Map.of(),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(new NextCommand("{kubectl} logs {pod}"));
    }

    private record Delete(Pod pod, Finding finding) implements Repair {
        @Override
        public Case about() {
            return new Case(DELETE, pod.subject(), pod.node(), finding.key(), finding.since());
        }

        @Override
        public String optedOut() {
            return pod.traits().optedOut() ? "the pod" : null;
        }

        @Override
        public Plan plan(Instant now) {
            return new Plan.Act("delete the wobbler", "", List.of(new Write.DeletePod(pod, null)), false, null);
        }

        @Override
        public List<Lookup> lookups() {
            return List.of(Lookup.of(pod));
        }

        @Override
        public Optional<Delete> given(Fresh fresh) {
            return fresh.same(Pod.class, pod).map(read -> new Delete(read, finding));
        }
    }
}
