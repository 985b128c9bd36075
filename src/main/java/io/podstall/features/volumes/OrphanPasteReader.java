package io.podstall.features.volumes;

import io.podstall.core.detect.FilteredPattern;
import io.podstall.core.explain.Clues;
import io.podstall.core.explain.Meaning;
import io.podstall.core.explain.PasteReader;
import io.podstall.core.explain.PastedCluster;
import io.podstall.core.explain.PastedMessage;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.OrphanCause;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads what a kubelet logs of orphaned directories. */
final class OrphanPasteReader implements PasteReader {
    private static final FilteredPattern ORPHAN = new FilteredPattern("orphaned (pod|volume)");

    private static final Pattern ORPHAN_CLEANED =
            Pattern.compile("(?i)clean(ed|ing)? up .{0,20}orphaned|orphaned pod.{0,50} found, removing");

    /** The kubelet sweeps every two seconds, and says this each time for a directory that it cannot finish. */
    private static final int CLEANINGS_OF_A_STUCK_ORPHAN = 3;

    private static final int MAX_UIDS = 1000;

    private static final int MAX_UIDS_NAMED = 10;

    /** A log line shows too little for any other advice, whichever cause it names. */
    static final Cause UNKNOWN = new Cause.Named(
            Cause.UNKNOWN_LABEL,
            "The log names only one orphan of many, and not all that is in it. On the node, `podstall agent --node NODE --once` "
                    + "lists them all. Never run rm -r on such a directory: it erases whatever is still mounted there.");

    private final Map<String, Integer> cleanings = new LinkedHashMap<>();
    private final Clues clues;

    OrphanPasteReader(Clues clues) {
        this.clues = clues;
    }

    @Override
    public Optional<Meaning> read(PastedMessage message) {
        if (!ORPHAN.isFoundIn(message.text())) {
            return Optional.empty();
        }
        boolean cleaned = ORPHAN_CLEANED.matcher(message.text()).find();
        return Optional.of(cleaned ? new Meaning.Routine(message) : failure(message.text(), message.subject()));
    }

    @Override
    public void countRoutine(PastedMessage message) {
        String uid = message.subject().uid();
        if (ORPHAN.isFoundIn(message.text()) && cleanings.size() < MAX_UIDS && !uid.isEmpty()) {
            cleanings.merge(uid, message.text().contains("pod volumes dir") ? 1 : 0, Integer::sum);
        }
    }

    private static Meaning failure(String message, Subject subject) {
        Cause cause = UNKNOWN;
        String inferred = "the line does not say whether a mount, data or only a vol_data.json is left";
        if (message.contains("resource busy") || message.contains("volumes are not cleaned up")) {
            cause = OrphanCause.STILL_MOUNTED;
            inferred = "a volume of it is still mounted, or the kubelet cannot rule that out";
        } else if (message.contains("at path") && message.contains("directory not empty")) {
            cause = OrphanCause.HOLDS_DATA;
            inferred = "there are files where a volume was mounted";
        }
        return orphan(subject, cause, List.of(Evidence.seen(message), Evidence.inferred(inferred)));
    }

    private static Meaning.Fault orphan(Subject pod, Cause cause, List<Evidence> evidence) {
        return new Meaning.Fault(
                Orphans.KIND,
                new Cause.Named(cause.label(), UNKNOWN.advice()),
                new Subject(Orphans.DIRECTORY, pod.namespace(), pod.name(), pod.uid()),
                evidence);
    }

    @Override
    public void finish(PastedCluster cluster) {
        List<String> cleared = new ArrayList<>();
        cleanings.forEach((uid, times) -> {
            if (times < CLEANINGS_OF_A_STUCK_ORPHAN) {
                cleared.add(uid);
            } else if (!clues.has(Orphans.KIND, uid)) {
                clues.add(orphan(
                        new Subject("Pod", "", "", uid),
                        UNKNOWN,
                        List.of(
                                Evidence.seen("the kubelet cleaned up the volumes of orphaned pod " + uid + " " + times
                                        + " times"),
                                Evidence.inferred("something else in its directory cannot be removed"))));
            }
        });
        cleared.removeIf(uid -> clues.has(Orphans.KIND, uid));
        if (!cleared.isEmpty()) {
            clues.note("the log also shows the kubelet cleaning up after " + Text.some(cleared, MAX_UIDS_NAMED)
                    + ", which is routine.");
        }
    }
}
