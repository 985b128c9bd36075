package io.podstall.features.imagecache;

import io.podstall.model.findings.Cause;
import io.podstall.model.objects.Names;
import io.podstall.model.util.Text;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** What is wrong with an image cache. */
enum CacheCause implements Cause {
    WEDGED(
            "Check that kube-fledged's controller and webhook run. Delete any second pod of a job, then remove and add the "
                    + "operation's annotation again. If the webhook refuses that, restart the controller."),
    OPERATION_FAILED(CacheCause.adviceToRunAgain(Names.REFRESH_CACHE)),
    CONTROLLER_UNRESPONSIVE(
            "Check that the controller and its webhook run, and read the controller's log. It overlooks an annotation that was added while it was down: remove that and add it again."),
    PURGE_LOST(
            "To purge it, remove the annotation " + Names.PURGE_CACHE
                    + " if it is there, and add it again. To keep its images, only remove it: until then podstall refreshes nothing, and warms no new node."),
    PURGE_INCOMPLETE("Once those nodes are labelled " + Names.CACHE_READY + "=true again, annotate the cache "
            + Names.PURGE_CACHE + " to purge it again."),
    IMAGE_LEFT_BEHIND(CacheCause.adviceToRemove(List.of("IMAGE"))),
    IMAGE_MISSING(
            "Look for image garbage collection in the kubelet's log, and for a quota that rejects the cache's Jobs. "
                    + "kube-fledged also skips an image whose name is part of another's, such as app:1.0 beside app:1.0.5.");

    private final String label = Text.camelCase(this);
    private final String advice;

    CacheCause(String advice) {
        this.advice = advice;
    }

    static String adviceToRunAgain(String annotation) {
        return "Fix the causes named, then annotate the cache " + annotation
                + " to run it again. If that annotation is there already, remove it first.";
    }

    static String adviceToRemove(Collection<String> images) {
        return "Put the image back into the cache's spec, wait for that operation to end, and take it out again. Or run this on each node: crictl rmi "
                + images.stream().map(Text::shellWord).collect(Collectors.joining(" "));
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public Severity severity() {
        return this == IMAGE_MISSING ? Severity.INFO : Severity.WARNING;
    }

    @Override
    public String toString() {
        return label;
    }
}
