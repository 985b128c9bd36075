package io.podstall.features.scheduling;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Suspicion;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedCluster;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedObject;
import io.podstall.core.explain.PastedPod;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.objects.Event;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

final class SchedulingPasteReader implements PasteReader {
    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)\\b0/\\d+ nodes are (un)?available|no nodes (are )?available|unbound (immediate )?PersistentVolumeClaims|failed to fit in any node|FailedScheduling|(could not|failed to|unable to) schedule pod");

    private static final Evidence NOT_SHOWN = Evidence.inferred(
            "describe does not show a pending claim's size, access modes or selector; podstall why compares those with the volumes");

    private final Clues clues;
    private @Nullable PastedSurroundings around;

    SchedulingPasteReader(Clues clues) {
        this.clues = clues;
    }

    @Override
    public void finish(PastedCluster cluster) {
        around = new PastedSurroundings(cluster);
    }

    @Override
    public Optional<String> eventReason(PastedMessage message) {
        if (REFUSAL.matcher(message.text()).find()) {
            return Optional.of(Unschedulable.FAILED);
        }
        return message.text().contains("didn't trigger scale-up") ? Optional.of("NotTriggerScaleUp") : Optional.empty();
    }

    @Override
    public boolean readOther(PastedObject claim) {
        List<Event> events = claim.events();
        if (claim.status().equals("Bound")
                || events.stream()
                        .anyMatch(event -> event.reason().matches("ProvisioningSucceeded|" + Unschedulable.FAILED))) {
            return false;
        }
        Optional<Event> word = PastedSurroundings.wordOn(claim);
        // The finding of a pod that waits for it says all this.
        word.filter(event -> !requireNonNull(around).isWaitedFor(claim)).ifPresent(event -> {
            Meaning.Fault fault = new Meaning.Fault(
                    SchedulingModule.KIND,
                    ScheduleCause.CLAIM_UNBOUND,
                    claim.subject(),
                    List.of(
                            Evidence.seen(event),
                            Evidence.inferred("the claim has no volume, so no pod that mounts it can be scheduled")));
            clues.add(requireNonNull(around)
                    .whyUnbound(claim)
                    .map(fault::narrowedTo)
                    .orElse(fault));
        });

        boolean unused = claim.usedBy().isEmpty()
                && events.stream().anyMatch(event -> event.reason().equals("WaitForFirstConsumer"));
        if (word.isEmpty() && unused) {
            clues.note(claim.name() + " gets its volume only once a pod uses it, which is as it should be.");
        }
        return word.isPresent() || unused;
    }

    @Override
    public boolean read(PastedPod pod) {
        Duration threshold = SchedulingModule.AFTER.fallback();
        Optional<Finding> finding = new Unschedulable(threshold, requireNonNull(around))
                .inspect(pod.view())
                .map(Suspicion::finding);
        finding.ifPresent(found -> {
            if (found.cause().equals(ScheduleCause.GATED.label())) {
                clues.cannotDecide(
                        pod.name() + " waits, since " + found.evidence().get(0).text() + ". " + found.advice()
                                + " To see the gates: kubectl get pod POD -o jsonpath='{.spec.schedulingGates}'");
            } else if (!pod.view().events().all().isEmpty()
                    || !found.cause().equals(ScheduleCause.UNKNOWN.toString())) {
                boolean isUnmatched = found.subcause().isEmpty()
                        && requireNonNull(around).claimEvents(pod.pod()).stream()
                                .anyMatch(event -> event.reason().equals("FailedBinding"));
                clues.add(pod, isUnmatched ? found.adding(List.of(NOT_SHOWN), Map.of()) : found);
            } else if (pod.hasNoEvents()) {
                clues.cannotDecide(
                        pod.name()
                                + " has no node and no Events. A scheduling gate would explain that, and describe shows none. Collect: kubectl get pod POD -o yaml");
            } else {
                clues.addIfOld(pod, found, threshold);
            }
        });
        return finding.isPresent();
    }
}
