package io.podstall.app.leads;

import io.podstall.cluster.kube.KubeException;
import io.podstall.codec.Tree;
import io.podstall.model.findings.Leads;
import io.podstall.model.objects.ObjectRef;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares a workload's failing revision with the last that worked.
 *
 * @param failing has the revision that fails, or the name of the controller that cannot create its pods
 * @param pods those of every revision
 */
record Revisions(LeadSource source, Workload failing, List<Pod> pods, Instant now) {
    /** A revision that has been running for longer is not why its pods fail now. */
    private static final Duration RECENT = Duration.ofDays(1);

    /** A revision that is replaced this soon has mostly failed. */
    private static final Duration A_TRY = Duration.ofMinutes(15);

    private static final int DIGEST_SHOWN = "sha256:".length() + 12;

    private record Revision(long number, String name, Instant createdAt, Tree template) {
        static Revision of(Tree object) {
            String numbered = object.has("revision")
                    ? object.text("revision")
                    : object.text("metadata", "annotations", "deployment.kubernetes.io/revision");
            return new Revision(
                    numbered.matches("\\d{1,18}") ? Long.parseLong(numbered) : 0,
                    object.text("metadata", "name"),
                    object.time("metadata", "creationTimestamp"),
                    (object.has("data") ? object.get("data") : object).get("spec", "template"));
        }

        boolean wasSoonFollowedBy(Revision other) {
            return other.createdAt.isAfter(createdAt) && other.createdAt.isBefore(createdAt.plus(A_TRY));
        }

        /** A DaemonSet's pods carry only the hash. */
        boolean made(Workload workload) {
            return name.equals(workload.revision()) || name.endsWith("-" + workload.revision());
        }
    }

    /** Empty unless the newest revision is the one that fails. The symptoms help to put the likeliest difference first. */
    Optional<Leads.TemplateChange> change(@Nullable Pod pod, String symptoms) throws KubeException {
        ObjectRef workload = ObjectRef.ofRollable(failing).orElse(null);
        List<Revision> newestFirst = workload == null
                ? List.of()
                : source.revisions(workload).stream()
                        .filter(one -> isOwnedBy(workload, one))
                        .map(Revision::of)
                        .filter(one -> one.template().isObject())
                        .sorted(Comparator.comparingLong(Revision::number).reversed())
                        .toList();
        if (workload == null
                || newestFirst.isEmpty()
                || !(newestFirst.get(0).made(failing) || failing.revision().equals(failing.name()))) {
            return Optional.empty();
        }
        Revision newest = newestFirst.get(0);
        Optional<Revision> working =
                newestFirst.stream().skip(1).filter(this::hasReadyPods).findFirst();
        Revision earlier = working.or(() -> likeliestToHaveWorked(newestFirst)).orElse(null);
        List<String> differences =
                earlier == null ? List.of() : TemplateDiff.between(earlier.template(), newest.template(), symptoms);
        if (earlier == null || differences.isEmpty()) {
            return Optional.of(
                    new Leads.TemplateChange(workload.subject(""), unchanged(newest, earlier, pod), List.of(), ""));
        }
        String summary = "revision " + newest.number() + " fails, and revision " + earlier.number()
                + (working.isPresent()
                        ? " still has Ready pods"
                        : " is the likeliest to have worked, though it has no Ready pod to show that")
                + (hasReadyPods(newest) ? "; other pods of the new revision are Ready" : "");
        String rollback = "kubectl -n " + Text.shellWord(workload.namespace()) + " rollout undo "
                + Text.shellWord(workload.type().singular() + "/" + workload.name()) + " --to-revision="
                + earlier.number();
        return Optional.of(new Leads.TemplateChange(workload.subject(""), summary, differences, rollback));
    }

    /** Restarts are passed over, and so are the tries that were soon replaced. Empty if the last change is old. */
    private Optional<Revision> likeliestToHaveWorked(List<Revision> newestFirst) {
        Revision newest = newestFirst.get(0);
        List<Revision> same = newestFirst.stream()
                .takeWhile(one -> TemplateDiff.between(one.template(), newest.template(), "")
                        .isEmpty())
                .toList();
        List<Revision> older = newestFirst.subList(same.size(), newestFirst.size());
        if (older.isEmpty() || !same.stream().allMatch(this::isRecent)) {
            return same.stream().skip(1).findFirst().filter(one -> isRecent(newest));
        }
        return older.stream()
                .filter(one -> newestFirst.stream().noneMatch(one::wasSoonFollowedBy))
                .findFirst()
                .or(() -> older.stream().min(Comparator.comparing(Revision::createdAt)));
    }

    private boolean isRecent(Revision revision) {
        return revision.createdAt().plus(RECENT).isAfter(now);
    }

    private String unchanged(Revision newest, @Nullable Revision restarted, @Nullable Pod pod) throws KubeException {
        if (newest.number() == 1 && isRecent(newest) && !hasReadyPods(newest)) {
            return "this is its first revision, so there is none to compare it with";
        }
        return (restarted == null
                        ? "the template has not changed" + since(newest)
                        : "revision " + newest.number() + " only restarts revision " + restarted.number()
                                + ": the template has not changed")
                + digests(pod);
    }

    private static boolean isOwnedBy(ObjectRef workload, Tree revision) {
        return revision.list("metadata", "ownerReferences").stream()
                .anyMatch(owner -> owner.text("kind").equals(workload.type().kind)
                        && owner.text("name").equals(workload.name()));
    }

    private String since(Revision revision) {
        return Times.isKnown(revision.createdAt())
                ? " since revision " + revision.number() + " was made, "
                        + Times.format(Duration.between(revision.createdAt(), now)) + " ago"
                : "";
    }

    private boolean hasReadyPods(Revision revision) {
        return pods.stream().anyMatch(pod -> works(pod) && revision.made(pod.workload()));
    }

    /** One with no probe is Ready for a moment between its crashes. */
    private static boolean works(Pod pod) {
        return pod.isReady()
                && pod.containers().stream()
                        .noneMatch(container -> Times.isKnown(container.detail().runningSince()));
    }

    /** Continues a sentence with whether a tag means another image to the failing pod than to one that works. */
    private String digests(@Nullable Pod pod) throws KubeException {
        Pod working = pods.stream()
                .filter(Revisions::works)
                .min(Comparator.comparing(Pod::createdAt))
                .orElse(null);
        if (pod == null || working == null) {
            return pod == null ? "" : "; no pod that works is left to compare digests with";
        }
        Map<String, String> theirs = digestsOf(working);
        Map<String, String> own = digestsOf(pod);
        own.keySet().retainAll(theirs.keySet());
        return own.keySet().stream()
                .filter(image -> !Objects.equals(own.get(image), theirs.get(image)))
                .findFirst()
                .map(image -> "; but " + image + " now points to " + own.get(image) + ", where " + working.name()
                        + " works with " + theirs.get(image))
                .orElse(own.isEmpty() ? "" : "; it runs the same digests as " + working.name() + ", which works");
    }

    /** By the image as the spec names it. */
    private Map<String, String> digestsOf(Pod pod) throws KubeException {
        Tree whole = source.whole(pod).orElse(new Tree(null));
        Map<String, String> digests = new TreeMap<>();
        for (Tree status : LeadSource.containerStatusesOf(whole).toList()) {
            String digest = status.text("imageID").replaceFirst("^.*(?=sha256:)", "");
            pod.containers().stream()
                    .filter(container ->
                            container.name().equals(status.text("name")) && digest.length() >= DIGEST_SHOWN)
                    .forEach(container -> digests.put(container.image(), digest.substring(0, DIGEST_SHOWN)));
        }
        return digests;
    }
}
