package io.podstall.features.running;

import io.podstall.model.findings.Cause;
import io.podstall.model.util.Text;

/** Why a container keeps ending. */
enum CrashCause implements Cause {
    OUT_OF_MEMORY("The kernel killed it for want of memory. Raise its memory limit, or find what uses more than "
            + "expected. With no limit, the node itself ran out."),
    LIVENESS_PROBE_FAILED(
            "The kubelet kills it because its liveness probe fails. Check the probe's port, path and timeout "
                    + "against the program; one that starts slowly needs a startup probe."),
    STARTUP_PROBE_FAILED(
            "The kubelet kills it because its startup probe does not pass in time. Check the probe's port and "
                    + "path, or raise failureThreshold if the program needs longer."),
    POST_START_HOOK_FAILED(
            "The kubelet kills it because its postStart hook fails. Run the hook's command in the image by hand; "
                    + "the kubelet's log has its output."),
    INIT_CONTAINER_FAILED("An init container keeps failing, so the others never start. Read the log of its last run."),
    EXITED_WITH_ERROR("The program ends with an error. Read the log of its last run, and look at what last "
            + "changed in its image or configuration."),
    EXITED_CLEANLY("The program ends with code 0 and is started again. If it is meant to end, run it as a Job; if not, "
            + "keep it in the foreground, and read the log of its last run."),
    UNKNOWN("Read how it last ended with kubectl describe pod, and read the log of its last run.");

    private final String label = Text.camelCase(this);
    private final String advice;

    CrashCause(String advice) {
        this.advice = advice;
    }

    @Override
    public String advice() {
        return advice;
    }

    @Override
    public Severity severity() {
        return this == EXITED_CLEANLY ? Severity.INFO : Severity.WARNING;
    }

    @Override
    public String toString() {
        return label;
    }
}
