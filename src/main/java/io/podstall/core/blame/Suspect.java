package io.podstall.core.blame;

import io.podstall.model.findings.Blame;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Suspects;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Something that might be at fault, with the failures that it would explain. */
final class Suspect {
    final Blame blame;
    final List<Failure> failures;
    final Set<String> nodes = new HashSet<>();
    private @Nullable Set<String> witnesses;

    Suspect(Blame blame, List<Failure> failures) {
        this.blame = blame;
        this.failures = failures;
        for (Failure failure : failures) {
            if (failure.node() != null) {
                nodes.add(failure.node());
            }
        }
    }

    static List<Suspect> by(Collection<Failure> failures, Function<Failure, List<Blame>> blames) {
        Map<Blame, List<Failure>> grouped = new HashMap<>();
        for (Failure failure : failures) {
            for (Blame blame : blames.apply(failure)) {
                grouped.computeIfAbsent(blame, absent -> new ArrayList<>()).add(failure);
            }
        }
        return grouped.entrySet().stream()
                .map(group -> new Suspect(group.getKey(), group.getValue()))
                .toList();
    }

    int witnesses() {
        if (witnesses == null) {
            witnesses = failures.stream().map(Failure::witness).collect(Collectors.toSet());
        }
        return witnesses.size();
    }

    boolean liesWithNodes() {
        return failures.get(0).liesWithNode();
    }

    long namespaces() {
        return failures.stream()
                .map(failure -> failure.finding().namespace())
                .distinct()
                .count();
    }

    boolean isIntermittent() {
        return failures.get(0).sharing().intermittent();
    }

    LifecycleStep step() {
        return failures.get(0).sharing().step();
    }

    /** When half of the failures had begun. An outage spreads, and what succeeded before it arrived proves nothing. */
    Instant onset() {
        long[] seconds = failures.stream()
                .mapToLong(failure -> failure.finding().since().getEpochSecond())
                .sorted()
                .toArray();
        return Instant.ofEpochSecond(seconds[seconds.length / 2]);
    }

    /** As in "12 images" or "3 workloads". */
    String members() {
        Suspects first = failures.get(0).finding().suspects();
        String noun = switch (first.usual()) {
            case IMAGE -> "image";
            case NAMESPACE -> "namespace";
            default -> first.workload() == null ? "volume" : "workload";
        };
        return Text.count(witnesses(), noun);
    }
}
