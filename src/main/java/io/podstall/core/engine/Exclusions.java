package io.podstall.core.engine;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Ignore;
import io.podstall.model.findings.Kind;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Namespace;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the operator has left out: by {@code detect.disabled}, or by annotating a pod or a namespace. */
final class Exclusions {
    private static final int MAX_MALFORMED = 100;
    private static final int MAX_NOTED = 3;

    private final Disabled disabled;
    private final PodStore pods;
    private final Store<Namespace> namespaces;
    private final Observer observer;
    private final Set<String> kinds;
    private final Map<String, Count> counts = new HashMap<>();
    private final Set<String> ignoringNamespaces = new HashSet<>();

    /** A note on each value that means nothing. */
    private final Map<String, String> malformed = new LinkedHashMap<>();

    private int ignoredPods;
    private boolean changed;

    /** The pods of one namespace. */
    private static final class Count {
        int all;
        int ignored;
    }

    Exclusions(ModuleSet modules, ClusterState cluster, Observer observer) {
        this.disabled = modules.get(Disabled.SETTING);
        this.pods = cluster.pods;
        this.namespaces = cluster.namespaces;
        this.observer = observer;
        this.kinds = modules.kinds().stream().map(Kind::name).collect(Collectors.toSet());
        pods.onChange(this::podChanged);
        namespaces.onChange(this::namespaceChanged);
    }

    boolean isEmpty() {
        return disabled.names().isEmpty() && ignoredPods == 0 && ignoringNamespaces.isEmpty();
    }

    boolean cover(Finding finding) {
        Pod pod = pods.find(finding.subject().uid());
        return disabled.covers(finding.kind(), finding.cause())
                || ignoredIn(finding.namespace()).contains(finding.kind().name())
                || (pod != null && ignore(pod, finding.kind()));
    }

    boolean ignore(Pod pod, Kind kind) {
        return !isEmpty()
                && (parse(pod.traits().ignore()).contains(kind.name())
                        || ignoredIn(pod.namespace()).contains(kind.name()));
    }

    /** Whether an annotation has changed since the last call. */
    boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }

    int ignoredPods() {
        return ignoredPods
                + ignoringNamespaces.stream()
                        .flatMap(name -> Stream.ofNullable(counts.get(name)))
                        .mapToInt(count -> count.all - count.ignored)
                        .sum();
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>(disabled.notes());
        int ignored = ignoredPods();
        if (ignored > 0) {
            notes.add("left out by the annotation " + Names.IGNORE + ", wholly or in part: "
                    + Text.count(ignored, "pod") + ".");
        }
        malformed.values().stream().limit(MAX_NOTED).forEach(notes::add);
        return notes;
    }

    private Set<String> ignoredIn(String name) {
        Namespace namespace = namespaces.get(name);
        return namespace == null ? Set.of() : parse(namespace.ignore());
    }

    /** The kinds that a value names. None if any part of it is not understood. */
    private Set<String> parse(String value) {
        if (value.isEmpty() || Ignore.isAll(value)) {
            return value.isEmpty() ? Set.of() : kinds;
        }
        Set<String> named = Ignore.namesIn(value);
        return kinds.containsAll(named) ? named : Set.of();
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (before != null && after != null) {
            if (before.traits().ignore().equals(after.traits().ignore())) {
                return;
            }
            changed = true;
            malformed.remove(before.traits().ignore());
        }
        if (before != null) {
            count(before, -1);
        }
        if (after != null) {
            count(after, 1);
            check(after.subject(), after.traits().ignore());
        }
    }

    private void count(Pod pod, int change) {
        Count count = counts.computeIfAbsent(pod.namespace(), name -> new Count());
        count.all += change;
        if (!parse(pod.traits().ignore()).isEmpty()) {
            count.ignored += change;
            ignoredPods += change;
        }
        if (count.all == 0) {
            counts.remove(pod.namespace());
        }
    }

    private void namespaceChanged(@Nullable Namespace before, @Nullable Namespace after) {
        Subject subject = requireNonNullElse(after, before).subject();
        String value = after == null ? "" : after.ignore();
        changed |= !value.equals(before == null ? "" : before.ignore());
        if (parse(value).isEmpty()) {
            ignoringNamespaces.remove(subject.name());
        } else {
            ignoringNamespaces.add(subject.name());
        }
        if (before != null && !before.ignore().equals(value)) {
            malformed.remove(before.ignore());
        }
        check(subject, value);
    }

    private void check(Subject subject, String value) {
        if (!value.isEmpty()
                && !value.equalsIgnoreCase("false")
                && parse(value).isEmpty()
                && !malformed.containsKey(value)) {
            if (malformed.size() == MAX_MALFORMED) {
                malformed.remove(malformed.keySet().iterator().next());
            }
            String note = Names.IGNORE + " on " + subject.kind() + " " + subject.qualifiedName()
                    + " ignores nothing: expected \"true\" or kinds such as CrashLoop, found \"" + value + "\".";
            malformed.put(value, note);
            observer.misconfigured(note);
        }
    }
}
