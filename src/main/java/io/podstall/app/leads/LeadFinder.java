package io.podstall.app.leads;

import static java.util.Objects.requireNonNull;

import io.podstall.cluster.kube.KubeException;
import io.podstall.features.running.ProgramError;
import io.podstall.features.running.ProgramLog;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the log and the changes of the first few things that are wrong. Whatever cannot be read becomes a note. */
public final class LeadFinder {
    private static final int MAX_CASES = 5;

    /** At least one of the two is there. */
    private record Case(@Nullable Pod pod, @Nullable Finding finding) {
        @Nullable
        Workload workload() {
            return pod != null
                    ? pod.workload()
                    : requireNonNull(finding).suspects().workload();
        }
    }

    /** How much is made of a log. */
    public record LogUse(boolean reads, int linesShown) {}

    private final LeadSource source;
    private final LogUse use;
    private final Function<Predicate<Pod>, List<Pod>> pods;
    private final List<Leads.RunLog> logs = new ArrayList<>();
    private final Map<Workload, Leads.TemplateChange> changes = new LinkedHashMap<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean logsFail;

    /** The function gives the known pods that a predicate selects. */
    public LeadFinder(LeadSource source, LogUse use, Function<Predicate<Pod>, List<Pod>> pods) {
        this.source = source;
        this.use = use;
        this.pods = pods;
    }

    /** The unwell pods have no finding among these. */
    public Leads find(FindingsView findings, List<PodDetails> unwell) {
        Stream<Case> reported = findings.incidents().stream()
                .limit(MAX_CASES)
                .map(incident -> incident.findings().get(0))
                .map(finding -> new Case(podOf(finding), finding));
        Stream<Case> suspected = unwell.stream()
                .map(details -> new Case(details.pod(), details.foremost().orElse(null)));
        Set<Workload> seen = new HashSet<>();
        Stream.concat(reported, suspected)
                .filter(one -> one.workload() != null && seen.add(one.workload()))
                .limit(MAX_CASES)
                .forEach(one -> follow(one, findings.at()));
        return found();
    }

    public Leads find(PodDetails details) {
        follow(new Case(details.pod(), details.foremost().orElse(null)), details.at());
        return found();
    }

    private Leads found() {
        return new Leads(List.copyOf(logs), List.copyOf(changes.values()), List.copyOf(notes));
    }

    /** A failed Job names its last pod. */
    private @Nullable Pod podOf(Finding finding) {
        String named = finding.details().getOrDefault("pod", "");
        return pods
                .apply(pod -> pod.uid().equals(finding.subject().uid())
                        || (!named.isEmpty() && pod.subject().qualifiedName().equals(named)))
                .stream()
                .findFirst()
                .orElse(null);
    }

    private void follow(Case one, Instant now) {
        Pod pod = one.pod();
        Finding finding = one.finding();
        boolean liesElsewhere = (finding != null && finding.suspects().usual() == Blame.Kind.NODE)
                || (pod != null && (pod.deletion() != null || (pod.isReady() && pod.restarts() == 0)));
        if (liesElsewhere) {
            return;
        }
        List<String> said = new ArrayList<>(pod == null ? List.of() : readLog(pod, finding));
        if (finding != null) {
            said.add(finding.advice());
            finding.evidence().forEach(line -> said.add(line.text()));
        }
        Workload workload = requireNonNull(one.workload());
        // A pod that has only just been made shows nothing against its revision.
        if (finding != null || !said.isEmpty()) {
            try {
                new Revisions(
                                source,
                                workload,
                                pods.apply(
                                        other -> other.workload().anyRevision().equals(workload.anyRevision())),
                                now)
                        .change(pod, String.join("\n", said))
                        .ifPresent(change -> changes.putIfAbsent(workload.anyRevision(), change));
            } catch (KubeException e) {
                notes.add("what changed was not looked up: " + e.getMessage());
            }
        }
    }

    /** Returns the telling lines, even if they are not to be shown. */
    private List<String> readLog(Pod pod, @Nullable Finding finding) {
        Container container = failedContainer(pod, finding).orElse(null);
        if (container == null || !use.reads() || logsFail) {
            return List.of();
        }
        try {
            Optional<String> text = source.log(pod, container);
            if (text.isEmpty()) {
                source.whyNoLog(pod, container).ifPresent(notes::add);
                return List.of();
            }
            ProgramLog log = ProgramLog.of(text.get());
            Terminated run = requireNonNull(container.lastRun());
            boolean explains = finding == null ? !run.isOutOfMemory() : ProgramError.canExplain(finding);
            logs.add(new Leads.RunLog(
                    pod.subject(),
                    container.name(),
                    run.exitCode(),
                    log.tellingLines(use.linesShown()),
                    ProgramError.in(log).filter(subcause -> explains).orElse(null),
                    finding == null ? null : finding.key()));
            return log.tellingLines(ProgramLog.MAX_LINES);
        } catch (KubeException e) {
            // The next would be refused too, or take as long.
            logsFail = true;
            notes.add("no log was read: " + e.getMessage());
            return List.of();
        }
    }

    /** The one that the finding names, or else the one that failed last. */
    private static Optional<Container> failedContainer(Pod pod, @Nullable Finding finding) {
        String named = finding == null ? null : finding.details().get("container");
        return pod.containers().stream()
                .filter(container ->
                        container.lastRun() != null && container.lastRun().ran())
                .filter(container -> named == null
                        ? requireNonNull(container.lastRun()).exitCode() != 0
                        : container.name().equals(named))
                .max(Comparator.comparing(
                        container -> requireNonNull(container.lastRun()).finishedAt()));
    }
}
