package io.podstall.core.blame;

import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harm;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import java.util.ArrayList;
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
            Impact impact = impact(ruling, own, was == null ? Impact.MINOR : was.impact());
            Subject example = own.get(0).members().get(0);
            audiences.add(new Audience(
                    team.namespace(),
                    was == null || was.workload().equals(workload) ? workload : "",
                    team.owners(),
                    impact,
                    Finding.countMembers(own),
                    workloads.size(),
                    example,
                    own.stream().limit(SAMPLE).map(Finding::key).toList()));
        });
        return List.copyOf(audiences);
    }

    private Impact impact(Ruling ruling, List<Finding> findings, Impact before) {
        if (ruling.blame().kind().isWide()) {
            return ruling.total() && ruling.blame().equals(Blame.CLUSTER) ? Impact.CLUSTER : Impact.WIDESPREAD;
        }
        if (before == Impact.MINOR && findings.stream().allMatch(Harm.MINOR::marks)) {
            return Impact.MINOR;
        }
        return before == Impact.DOWN || leaveNothingReady(findings) ? Impact.DOWN : Impact.DEGRADED;
    }

    /** A pod in a crash loop is Ready whenever it runs. An image cache's jobs serve nothing. */
    private boolean leaveNothingReady(List<Finding> findings) {
        List<Finding> harmful =
                findings.stream().filter(Audiences::takesAReplica).toList();
        Set<String> failing =
                harmful.stream().map(finding -> finding.subject().uid()).collect(Collectors.toSet());
        return harmful.stream()
                .flatMap(finding -> Stream.ofNullable(finding.suspects().workload()))
                .filter(workload -> workload.imageCache() == null)
                .distinct()
                .anyMatch(workload -> fleet.podsOf(workload)
                        .noneMatch(pod -> pod.isReady() && pod.deletion() == null && !failing.contains(pod.uid())));
    }

    static boolean takesAReplica(Finding finding) {
        return Sharing.of(finding).step() != LifecycleStep.NONE || Harm.TAKES_A_REPLICA.marks(finding);
    }

    /** That of the team which can fix it. */
    static String namespaceOf(Finding finding) {
        return finding.fact(HeldBy.class).map(HeldBy::namespace).orElse(finding.namespace());
    }
}
