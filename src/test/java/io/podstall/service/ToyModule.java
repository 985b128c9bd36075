package io.podstall.service;

import io.podstall.detect.Suspicion;
import io.podstall.engine.FeatureModule;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.Setting;
import io.podstall.model.Blame;
import io.podstall.model.Event;
import io.podstall.model.Evidence;
import io.podstall.model.Finding;
import io.podstall.model.Kind;
import io.podstall.model.NextCommand;
import io.podstall.model.Pod;
import io.podstall.model.Repair;
import io.podstall.model.Suspects;
import io.podstall.model.Text;
import io.podstall.remedy.Fresh;
import io.podstall.remedy.Lookup;
import io.podstall.remedy.Mode;
import io.podstall.remedy.Plan;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import io.podstall.remedy.Write;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A whole feature in one file: pods that have wobbled too often are found, and deleted. */
final class ToyModule implements FeatureModule {
    private static final Kind KIND = Kind.named("Wobbly", Kind.OnePer.SUBJECT)
            .worded("wobbles", count -> Text.count(count, "pod") + " wobbling")
            .withCauses(Kind.Severity.WARNING, List.of("LooseScrew"));
    private static final Setting<Integer> LIMIT = new Setting<>("detect.wobbleLimit", Integer.class, 100);
    private static final Repair DELETE = Repair.named("deleteWobbler", 100);

    @Override
    public List<Kind> kinds() {
        return List.of(KIND);
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(LIMIT);
    }

    @Override
    public Map<Repair, RemedySettings.Rule> repairs() {
        return Map.of(DELETE, new RemedySettings.Rule(Mode.DRY_RUN, 3, RemedySettings.UNLIMITED));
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
        context.detectors.add(view -> view.events().all().stream()
                .filter(event -> isEvidence(event) && event.count() >= limit)
                .findFirst()
                .map(event -> new Suspicion(finding(view.pod(), event), event.lastSeen())));
        context.podRemedies.add((view, suspicions, proposed) -> Stream.concat(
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
                        "LooseScrew",
                        pod.subject(),
                        pod.node(),
                        event.firstSeen(),
                        List.of(Evidence.seen(event.message())),
                        "Tighten it.",
                        Map.of(),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(new NextCommand("{kubectl} logs {pod}"));
    }

    private record Delete(Pod pod, Finding finding) implements Remedy {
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
