package io.podstall.cluster.kube;

import static java.util.Objects.requireNonNull;

import io.podstall.codec.ApiStatus;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Absence;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;

/** A request that failed, said in one line that an operator can act on. */
public final class KubeException extends IOException {
    /** The code when no answer came, so a write may or may not have happened. */
    public static final int NO_ANSWER = 0;

    // A Status has no field for who refused, so the wording decides. That only ever chooses between two refusals.
    private static final Pattern BY_AUTHORIZER = Pattern.compile("User \".*\" cannot ");
    private static final Pattern BY_ADMISSION = Pattern.compile("denied (the )?request");

    private static final Pattern BY_BUDGET = Pattern.compile("(?i)disruption ?budget|pdb disruptions");

    private final int code;
    private final Duration retryAfter;
    private final RefusalReason reason;

    public KubeException(int code, String message, Duration retryAfter) {
        this(
                code,
                message,
                retryAfter,
                switch (code) {
                    case 401, 403 -> RefusalReason.FORBIDDEN;
                    case 404, 409 -> RefusalReason.CHANGED;
                    default -> RefusalReason.API_ERROR;
                });
    }

    public KubeException(int code, String message, Duration retryAfter, RefusalReason reason) {
        super(message);
        this.reason = reason;
        this.code = code;
        this.retryAfter = retryAfter;
    }

    KubeException(String message, Throwable cause) {
        this(NO_ANSWER, message, Duration.ZERO);
        initCause(cause);
    }

    /** Words the server's refusal of an action, given as RBAC names it: "list pods in namespace shop". */
    static KubeException refused(String action, ApiStatus status) {
        String detail = status.message().isEmpty() ? "" : ": " + status.message();
        String message = switch (status.code()) {
            case 401 -> "cannot " + action + ": the API server does not accept the credentials (401)";
            case 403 -> "no permission to " + action + " (403)" + detail;
            default -> "cannot " + action + ": the API server answered " + status.code() + detail;
        };
        return new KubeException(status.code(), message, status.retryAfter());
    }

    /** Admission control answers a write with 403 too, and no permission changes that. */
    static KubeException refusedWrite(String action, ApiStatus status) {
        String message = status.message();
        boolean denied = status.code() == 403
                ? !message.isEmpty() && !BY_AUTHORIZER.matcher(message).find()
                : status.code() < 500 && BY_ADMISSION.matcher(message).find();
        if (!denied) {
            return refused(action, status);
        }
        String worded = "cannot " + action + ": admission control denies it (" + status.code() + "): " + message;
        return new KubeException(status.code(), worded, status.retryAfter(), RefusalReason.DENIED);
    }

    /** A disruption budget refuses with 403, 429 or 500. That is a final answer, and no sign of a server in trouble. */
    KubeException ofEviction() {
        return code != NO_ANSWER && BY_BUDGET.matcher(getMessage()).find()
                ? new KubeException(
                        409,
                        getMessage().replaceFirst("^.*?\\d{3}\\)?: ", ""),
                        Duration.ZERO,
                        RefusalReason.DISRUPTION_BUDGET)
                : this;
    }

    public int code() {
        return code;
    }

    public Duration retryAfter() {
        return retryAfter;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    /** Whether a write that met this may have been made all the same. */
    public boolean leavesDoubt() {
        return code == NO_ANSWER || code >= 500;
    }

    /** The server was reached, but is too busy to answer, or to answer in time. */
    public boolean isOverload() {
        return code == 429 || code >= 500 || getCause() instanceof InterruptedIOException;
    }

    /** Why a repair that met this was not made. */
    public RefusalReason reason() {
        return reason;
    }

    public Verdict verdictOn(RepairType repairType) {
        return Verdict.because(repairType, reason, getMessage());
    }

    /** Why a collection that was asked for cannot be had, if asking again would not help. */
    public Optional<Absence> absence() {
        return Optional.ofNullable(code == 403 ? Absence.FORBIDDEN : code == 404 ? Absence.UNDEFINED : null);
    }

    /** The same request may well succeed later. */
    boolean mayPass() {
        return (code == 429 || leavesDoubt()) && !isExpired();
    }

    /** The namespace of the request does not exist, or is being deleted. */
    boolean lacksNamespace() {
        return code == 404
                ? getMessage().contains("namespaces \"")
                : code == 403 && getMessage().contains("because it is being terminated");
    }

    /** The server cannot go on from the version or continue token that it was given. */
    boolean isExpired() {
        return code == 410 || getMessage().contains("Too large resource version");
    }
}
