package io.podstall.core.blame;

import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who hears of an incident: the platform once, or each team that it concerns. */
record Audiences(Fleet fleet, Function<Finding, Map<String, String>> ownersOf) {
    private static final int SAMPLE = 5;

    private record Team(String namespace, Map<String, String> owners) {}

    /** What was said before stays or gets worse, since any change of a label is a new alert. */
    List<Audience> of(Ruling ruling, List<Finding> findings, List<Audience> before) {
        Blame blame = ruling.blame();
        Map<String, String> nobody = new TreeMap<>(ownersOf.apply(findings.get(0)));
        nobody.replaceAll((name, value) -> "");
        Map<Team, List<Finding>> teams = !blame.kind().isOfATeam()
                ? Map.of(new Team("", nobody), findings)
                : findings.stream()
                        .collect(Collectors.groupingBy(
                                finding -> new Team(namespaceOf(finding), ownersOf.apply(finding)),
                                LinkedHashMap::new,
                                Collectors.toList()));
        Map<Team, Audience> earlier = before.stream()
                .collect(Collectors.toMap(
                        audience -> new Team(audience.namespace(), audience.owners()), audience -> audience));
        List<Audience> audiences = new ArrayList<>(teams.size());
        teams.forEach((team, own) -> {
            Map<String, Workload> workloads = new HashMap<>();
            own.stream()
                    .flatMap(finding -> Stream.ofNullable(finding.suspects().workload()))
                    .forEach(workload -> workloads.put(workload.namespace() + "/" + workload.name(), workload));
            Audience was = earlier.get(team);
            String workload = own.get(0)
                    .fact(HeldBy.class)
                    .map(HeldBy::workload)
                    .orElse(
                            blame.kind().isOfATeam() && workloads.size() == 1
                                    ? workloads.values().iterator().next().name()
                                    : "");
            Impact impact =
                    was != null && was.impact() == Impact.DOWN ? Impact.DOWN : impact(ruling, own, workloads.values());
            Subject example = own.get(0)
                    .fact(AboutPods.class)
                    .map(about -> about.pods().get(0))
                    .orElse(own.get(0).subject());
            audiences.add(new Audience(
                    team.namespace(),
                    was == null || was.workload().equals(workload) ? workload : "",
                    team.owners(),
                    impact,
                    own.size(),
                    workloads.size(),
                    example,
                    own.stream().limit(SAMPLE).map(Finding::key).toList()));
        });
        return List.copyOf(audiences);
    }

    private Impact impact(Ruling ruling, List<Finding> findings, Collection<Workload> workloads) {
        LifecycleStep step = Sharing.of(findings.get(0)).step();
        if (ruling.blame().kind().isWide()) {
            return ruling.total() && ruling.blame().equals(Blame.CLUSTER) ? Impact.CLUSTER : Impact.WIDESPREAD;
        }
        if (step == LifecycleStep.NONE) {
            return Impact.DEGRADED;
        }
        // A pod in a crash loop is Ready whenever it runs. An image cache's jobs serve nothing.
        Set<String> failing =
                findings.stream().map(finding -> finding.subject().uid()).collect(Collectors.toSet());
        return workloads.stream()
                        .allMatch(workload -> workload.imageCache() != null
                                || fleet.podsOf(workload)
                                        .anyMatch(pod -> pod.isReady()
                                                && pod.deletion() == null
                                                && !failing.contains(pod.uid())))
                ? Impact.DEGRADED
                : Impact.DOWN;
    }

    /** That of the team which can fix it. */
    static String namespaceOf(Finding finding) {
        return finding.fact(HeldBy.class)
                .map(HeldBy::namespace)
                .orElse(finding.subject().namespace());
    }
}
