package io.podstall.features.creation;

import io.podstall.model.findings.Cause;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.util.Text;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Why the API server refuses a controller's pods. The first that matches is named, since a webhook can say anything. */
enum CreateCause implements Cause {
    WEBHOOK_UNREACHABLE(
            "failed calling (admission )?webhook|failed to call webhook|webhook \"[^\"]*\" does not support",
            "An admission webhook does not answer, and its failurePolicy is Fail. Check its Service, its pods and"
                    + " its certificate, and that the API server can reach its port."),
    WEBHOOK_DENIED(
            "admission webhook \"[^\"]*\" denied|AdmissionPolicy .{0,300}denied request",
            "An admission webhook or policy refuses the pod. Change the pod template as its message says, or ask "
                    + "the policy's owner for an exception."),
    QUOTA_EXCEEDED(
            "exceeded quota|failed quota|insufficient quota",
            "A ResourceQuota has no room for the pod, or demands requests and limits that it lacks. Compare them "
                    + "with kubectl describe quota, then free some, raise the quota or change the pod's resources."),
    SECURITY_POLICY_DENIED(
            "violates PodSecurity|SecurityContext\\.\\w+ is forbidden|disallowed by (cluster )?policy|pod ?security ?policy|security context constraint|"
                    + "no providers available to validate pod",
            "The namespace's security policy refuses the pod. Change the fields that the message names, or allow "
                    + "this workload more."),
    SERVICE_ACCOUNT_MISSING(
            "service ?account .{0,320}not found|No API token found for service account",
            "Create the ServiceAccount in the workload's namespace, or correct serviceAccountName. The controller"
                    + " can then take up to 17 minutes to try again."),
    PRIORITY_CLASS_MISSING(
            "no PriorityClass with name",
            "Create the PriorityClass, or correct priorityClassName. The controller can then take up to 17 "
                    + "minutes to try again."),
    LIMIT_RANGE_VIOLATED(
            "(maximum|minimum) \\S+ usage per (Container|Pod|PersistentVolumeClaim)|max limit to request ratio per",
            "The namespace's LimitRange does not allow the pod's requests or limits. Compare them with kubectl describe limitrange, and change one or the other."),
    RUNTIME_CLASS_MISSING(
            "RuntimeClass .{0,260}not found",
            "Create the RuntimeClass, or correct runtimeClassName. The controller can then take up to 17 minutes to try again."),
    UNKNOWN(
            "",
            "The message is the API server's answer to the controller. If it is a timeout, look for an admission "
                    + "webhook that hangs; if a field is invalid, correct the pod template.");

    private final String label = Text.camelCase(this);
    private final Pattern words;
    private final String advice;

    CreateCause(String words, String advice) {
        this.words = Pattern.compile(words, Pattern.CASE_INSENSITIVE);
        this.advice = advice;
    }

    static CreateCause of(String message) {
        return Stream.of(values())
                .filter(cause -> cause.words.matcher(message).find())
                .findFirst()
                .orElseThrow();
    }

    /** Empty if it can pass at any time.  */
    Optional<WaitDeadline> deadline(Instant since, Instant failedAt) {
        return switch (this) {
            case WEBHOOK_DENIED, QUOTA_EXCEEDED, SECURITY_POLICY_DENIED, LIMIT_RANGE_VIOLATED ->
                Optional.of(new WaitDeadline(since, failedAt));
            case SERVICE_ACCOUNT_MISSING, PRIORITY_CLASS_MISSING, RUNTIME_CLASS_MISSING ->
                Optional.of(WaitDeadline.forAMissingObject(since, failedAt));
            case WEBHOOK_UNREACHABLE, UNKNOWN -> Optional.empty();
        };
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public String toString() {
        return label;
    }
}
