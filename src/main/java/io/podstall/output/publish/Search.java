package io.podstall.output.publish;

import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.BadInputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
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

    /** So that a phrase can be pasted from the page or from an alert, as in "VolumeTeardown, blamed on Node node-1". */
    private static final Set<String> FILLERS = Set.of("on", "in", "of", "at", "for", "the", "blamed");

    private static final Pattern AROUND_A_WORD = Pattern.compile("^[\"'`(\\[]+|[\"'`)\\],.:;]+$");

    private static final List<String> NAMES_IN_DETAILS =
            List.of("image", "volume", "holderPod", "holderCommand", "holderUnit");

    private final List<String> words;

    Search(String query) {
        if (query.length() > MAX_LENGTH) {
            throw new BadInputException("q may have at most " + MAX_LENGTH + " characters");
        }
        List<String> all = Stream.of(query.toLowerCase(Locale.ROOT).split("(?U)\\s+"))
                .filter(word -> !word.isEmpty())
                .map(word -> RESOURCE_PREFIX.matcher(bare(word)).replaceFirst(""))
                .distinct()
                .toList();
        List<String> names =
                all.stream().filter(word -> !FILLERS.contains(word)).toList();
        words = names.isEmpty() ? all : names;
    }

    private static String bare(String word) {
        String bare = AROUND_A_WORD.matcher(word).replaceAll("");
        return bare.isEmpty() ? word : bare;
    }

    /** A resolved finding has neither an incident nor a blame. */
    boolean matches(Finding finding, @Nullable String incident, @Nullable Blame blame) {
        return matches(names -> {
            names.add(finding.cause(), finding.node(), incident);
            names.addKind(finding.kind());
            if (blame != null) {
                names.addBlame(blame);
            }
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
            names.add(incident.id(), incident.cause());
            names.addKind(incident.type());
            names.addBlame(incident.blame());
            names.addSubject(incident.example());
            incident.namespaces().forEach(names::add);
            incident.nodes().forEach(names::add);
        });
    }

    boolean matches(Attempt attempt) {
        return matches(names -> {
            Verdict verdict = attempt.verdict();
            names.add(attempt.node(), verdict.repairType(), verdict.outcome(), verdict.reason());
            names.addSubject(attempt.subject());
        });
    }

    private boolean matches(Consumer<Names> collect) {
        if (words.isEmpty()) {
            return true;
        }
        Names names = new Names();
        collect.accept(names);
        String text = names.text.toString().toLowerCase(Locale.ROOT);
        return words.stream().allMatch(word -> text.contains(word) || names.wholeWords.contains(word));
    }

    /** Joined by spaces, which no word can span. */
    private static final class Names {
        final StringJoiner text = new StringJoiner(" ");

        /** A part of one of these, such as "pod" or "stall", would find everything. */
        final List<String> wholeWords = new ArrayList<>(2);

        /** With the name of its alert. */
        void addKind(Kind kind) {
            add(kind);
            wholeWords.add(("Podstall" + kind).toLowerCase(Locale.ROOT));
        }

        void addBlame(Blame blame) {
            add(blame.name());
            wholeWords.add(blame.kind().toString().toLowerCase(Locale.ROOT));
        }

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
