package io.podstall.features.deletion;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.FilteredPattern;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedMessage;
import io.podstall.core.explain.PastedObject;
import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.objects.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what kubectl drain, the autoscalers and a namespace's conditions say of a deletion that does not end. */
record DeletionPasteReader(Clues clues) implements PasteReader {
    private static final FilteredPattern REFUSED_EVICTION = new FilteredPattern(
            "violate the pod.s disruption budget|more than one PodDisruptionBudget|pdb.{0,300}(prevents pod evictions|is blocking evictions)"
                    + "|violates a PDB|not enough pod disruption budget|does not support multiple PDBs");

    private static final Pattern EVICTED_POD =
            Pattern.compile("evicting pods?[ /]\"?(?<name>[a-z0-9.-]+)\"?(?: -n \"(?<namespace>[a-z0-9-]+)\")?");

    private static final Pattern DRAIN_PROGRESS =
            Pattern.compile("evicting pod \\S+|pod/(?<pod>\\S+) evicted|node/\\S+ drained");

    /** The same words come from any client that cannot discover the API, and then say nothing of a deletion. */
    private static final FilteredPattern OF_A_NAMESPACE = new FilteredPattern(
            "Discovery failed for some groups|Some resources are remaining|has finalizers remaining|Failed to delete all resource types");

    /** Pods that remain are stuck themselves, and so are the finalizers that wait for them. */
    private static final FilteredPattern OF_PODS = new FilteredPattern(
            "\\bpods\\. has \\d+ resource instances|Resource=pods|pods remaining|remaining: kubernetes.io/pvc-protection in \\d+ resource instances$");

    @Override
    public Optional<Meaning> read(PastedMessage message) {
        String text = message.text();
        if (REFUSED_EVICTION.isFoundIn(text)) {
            return Optional.of(new Meaning.Fault(
                    DeletionModule.KIND, BlockCause.DISRUPTION_BUDGET, podIn(text), List.of(Evidence.seen(text))));
        }
        if (DRAIN_PROGRESS.matcher(text).matches()) {
            return Optional.of(new Meaning.Routine(message));
        }
        if (!OF_A_NAMESPACE.isFoundIn(text) || OF_PODS.isFoundIn(text)) {
            return Optional.empty();
        }
        Subject namespace = new Subject(ResourceKind.NAMESPACE.kind(), "", "", "");
        return Optional.of(new Meaning.Fault(
                DeletionModule.KIND, BlockedNamespace.causeIn(text), namespace, List.of(Evidence.seen(text))));
    }

    /** A drain tries again until the budget allows it. */
    @Override
    public void countRoutine(PastedMessage message) {
        Matcher progress = DRAIN_PROGRESS.matcher(message.text());
        if (progress.matches() && progress.group("pod") != null) {
            clues.withdraw(DeletionModule.KIND, progress.group("pod"));
        }
    }

    private static Subject podIn(String text) {
        Matcher pod = EVICTED_POD.matcher(text);
        return pod.find()
                ? new Subject("Pod", requireNonNullElse(pod.group("namespace"), ""), pod.group("name"), "")
                : new Subject("Pod", "", "", "");
    }

    @Override
    public boolean readOther(PastedObject object) {
        if (object.is(ResourceKind.CLAIM)
                && object.status().startsWith("Terminating")
                && !object.usedBy().isEmpty()) {
            clues.add(
                    DeletionModule.KIND,
                    BlockCause.CLAIM_IN_USE,
                    object.subject(),
                    List.of(
                            Evidence.seen("it is " + object.status() + ", and is used by pod " + object.usedBy()),
                            Evidence.inferred(
                                    "if that pod has been deleted too, it is what is stuck: run podstall why on it")));
            return true;
        }
        Optional<Event> refusal = object.events().stream()
                .filter(event -> REFUSED_EVICTION.isFoundIn(event.message()))
                .max(Comparator.comparing(Event::lastSeen));
        refusal.ifPresent(event -> clues.add(
                DeletionModule.KIND, BlockCause.DISRUPTION_BUDGET, object.subject(), List.of(Evidence.seen(event))));
        return refusal.isPresent() && !object.is(ResourceKind.POD);
    }
}
