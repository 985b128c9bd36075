package io.podstall.core.repair;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Follows each repair that was made, to see whether the incident that called for it ends. */
public final class RepairResults {
    /** Long enough for a reader of {@code markNode}'s condition to wait, and then to replace the node. */
    private static final Duration WINDOW = Duration.ofMinutes(30);

    private static final int MAX_FOLLOWED = 1000;
    private static final int MAX_SAMPLE = 20;

    public enum Result {
        ENDED,
        PERSISTED;

        @Override
        public String toString() {
            return Text.camelCase(this);
        }
    }

    /** A fault has not ended if it goes on under another blame, or in the pod that replaced the repaired one. */
    private record Fault(Kind kind, String namespace, String name) {
        static Fault of(Finding finding) {
            Workload workload = finding.suspects().workload();
            return new Fault(
                    finding.kind(),
                    finding.namespace(),
                    workload == null ? finding.subject().name() : workload.name());
        }
    }

    /** Several repairs for one incident count as one. */
    private record Key(RepairType repairType, String incident) {}

    private record Followed(Set<Fault> faults, Instant until) {}

    private final Map<Key, Followed> followed = new LinkedHashMap<>();

    /** Takes the findings on which the repair was decided. One that was for no incident is not followed. */
    public void made(Repair.Case about, FindingsView before) {
        for (Incident incident : before.incidents()) {
            if (followed.size() < MAX_FOLLOWED && calledFor(incident, about)) {
                Set<Fault> faults = incident.findings().stream()
                        .limit(MAX_SAMPLE)
                        .map(Fault::of)
                        .collect(Collectors.toSet());
                followed.put(
                        new Key(about.repairType(), incident.id()),
                        new Followed(faults, before.at().plus(WINDOW)));
            }
        }
    }

    private static boolean calledFor(Incident incident, Repair.Case about) {
        if (about.finding() != null) {
            return incident.findings().stream()
                    .anyMatch(finding -> finding.key().equals(about.finding()));
        }
        Blame.Kind kind = about.subject().kind().equals(ResourceKind.NODE.kind()) ? Blame.Kind.NODE : Blame.Kind.CACHE;
        return incident.blame().equals(new Blame(kind, about.subject().qualifiedName()));
    }

    /** Gives each result once. The findings must be current. */
    public void judge(FindingsView now, BiConsumer<RepairType, Result> onResult) {
        if (followed.isEmpty()) {
            return;
        }
        Set<String> incidents = Stream.concat(now.incidents().stream(), now.lingering().stream())
                .map(Incident::id)
                .collect(Collectors.toSet());
        Set<Fault> faults = now.findings().stream().map(Fault::of).collect(Collectors.toSet());
        for (Map.Entry<Key, Followed> one : List.copyOf(followed.entrySet())) {
            Key key = one.getKey();
            boolean ended = !incidents.contains(key.incident())
                    && Collections.disjoint(faults, one.getValue().faults());
            if (ended || !now.at().isBefore(one.getValue().until())) {
                followed.remove(key);
                onResult.accept(key.repairType(), ended ? Result.ENDED : Result.PERSISTED);
            }
        }
    }
}
