package io.podstall.publish;

import io.podstall.model.AboutPods;
import io.podstall.model.Attempt;
import io.podstall.model.BadInputException;
import io.podstall.model.Blame;
import io.podstall.model.Finding;
import io.podstall.model.PastIncident;
import io.podstall.model.Subject;
import io.podstall.model.Verdict;
import io.podstall.model.Workload;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameter {@code q}: words that must each be part of some name, in any letter case. Messages are not searched,
 * since "web" would then find every webhook.
 */
final class Search {
    private static final int MAX_LENGTH = 400;

    /** So that a name can be pasted as kubectl prints it. */
    private static final Pattern RESOURCE_PREFIX = Pattern.compile(
            "^(po|pods?|no|nodes?|ns|namespaces?|deploy|deployments?|rs|replicasets?|sts|statefulsets?|ds|daemonsets?"
                    + "|jobs?|cj|cronjobs?)(\\.apps|\\.batch)?/(?=.)");

    private static final List<String> NAMES_IN_DETAILS =
            List.of("image", "volume", "holderPod", "holderCommand", "holderUnit");

    private final List<String> words;

    Search(String query) {
        if (query.length() > MAX_LENGTH) {
            throw new BadInputException("q may have at most " + MAX_LENGTH + " characters");
        }
        words = Stream.of(query.toLowerCase(Locale.ROOT).split("(?U)\\s+"))
                .filter(word -> !word.isEmpty())
                .map(word -> RESOURCE_PREFIX.matcher(word).replaceFirst(""))
                .distinct()
                .toList();
    }

    /** A resolved finding has neither an incident nor a blame. */
    boolean matches(Finding finding, @Nullable String incident, @Nullable Blame blame) {
        return matches(names -> {
            names.add(finding.type(), finding.cause(), finding.node(), incident, blame == null ? null : blame.name());
            names.addSubject(finding.subject());
            finding.fact(AboutPods.class).ifPresent(about -> about.pods().forEach(names::addSubject));
            Workload workload = finding.suspects().workload();
            if (workload != null) {
                names.add(workload.namespace() + "/" + workload.name());
            }
            names.add(finding.suspects().image());
            NAMES_IN_DETAILS.forEach(key -> names.add(finding.details().get(key)));
        });
    }

    boolean matches(PastIncident incident) {
        return matches(names -> {
            names.add(
                    incident.id(),
                    incident.type(),
                    incident.cause(),
                    incident.blame().name());
            names.addSubject(incident.example());
            incident.namespaces().forEach(names::add);
            incident.nodes().forEach(names::add);
        });
    }

    boolean matches(Attempt attempt) {
        return matches(names -> {
            Verdict verdict = attempt.verdict();
            names.add(attempt.node(), verdict.repair(), verdict.outcome(), verdict.reason());
            names.addSubject(attempt.subject());
        });
    }

    private boolean matches(Consumer<Names> collect) {
        if (words.isEmpty()) {
            return true;
        }
        Names names = new Names();
        collect.accept(names);
        return words.stream().allMatch(names.text.toString().toLowerCase(Locale.ROOT)::contains);
    }

    /** Joined by spaces, which no word can span. */
    private static final class Names {
        final StringJoiner text = new StringJoiner(" ");

        void add(@Nullable Object... names) {
            for (Object name : names) {
                text.add(Objects.toString(name, ""));
            }
        }

        void addSubject(Subject subject) {
            add(subject.qualifiedName(), subject.uid());
        }
    }
}
