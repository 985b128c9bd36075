package io.podstall.core.explain;

import io.podstall.model.objects.Subject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A message that stands alone: a line of a kubelet's log, or a bare error. */
public record PastedMessage(String text, boolean isLog) {
    private static final String UID = "([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32})";

    private static final Pattern POD_UID = Pattern.compile(
            "(?i)(?=[op(/_])(?:orphaned pod \"?|podUID[=\":]+|\\(UID: \"|podName:\"?|/pods/|_[\\w.-]+\\()" + UID);

    private static final Pattern POD_NAME = Pattern.compile(
            "(?=[pP])(?:\\bpod[=\":]+(?<namespace>[a-z0-9-]+)/(?<name>[a-z0-9.-]+)\"|[pP]od \\(?\"(?<oldName>[a-z0-9.-]+)_(?<oldNamespace>[a-z0-9-]+)\\()");

    private static final Pattern LOG_PREFIX = Pattern.compile("^.{0,200}?[IWEF]\\d{4} [\\d:.]+ +\\d+ \\S+] "
            // What is left of a row of Events that has lost its type and reason.
            + "|^(?:\\d{1,6}[ydhms]){1,4} (?:\\(x\\d+ over \\w+\\))? *[a-z-]+(?:, \\S+)? +");

    static PastedMessage of(String line, boolean isLog) {
        return new PastedMessage(LOG_PREFIX.matcher(line).replaceFirst("").replace("\\", ""), isLog);
    }

    boolean namesAPod() {
        return POD_NAME.matcher(text).find() || POD_UID.matcher(text).find();
    }

    boolean namesAnotherPodThan(String pod) {
        String named = subject().name();
        return !named.isEmpty() && !named.equals(pod);
    }

    public Subject subject() {
        Matcher found = POD_UID.matcher(text);
        String uid = found.find() ? found.group(1) : "";
        Matcher pod = POD_NAME.matcher(text);
        if (!pod.find()) {
            return new Subject("Pod", "", "", uid);
        }
        return pod.group("name") != null
                ? new Subject("Pod", pod.group("namespace"), pod.group("name"), uid)
                : new Subject("Pod", pod.group("oldNamespace"), pod.group("oldName"), uid);
    }
}
