package io.podstall.features.jobs;

import io.podstall.model.findings.Cause;
import io.podstall.model.util.Text;

/** Why a Job gave up. */
enum JobCause implements Cause {
    EXITED_WITH_ERROR(
            "Its program ended with an error on every try. Read the log of its last pod, correct the fault, and run the Job again."),
    OUT_OF_MEMORY(
            "The kernel killed its program for want of memory. Raise its memory limit, or give each run less work."),
    DEADLINE_EXCEEDED(
            "It ran for longer than activeDeadlineSeconds allows. Find what it waited for, or raise the deadline."),
    UNKNOWN(
            "No pod shows why. Read the Job's Events, and its program's log wherever that is collected. With restartPolicy: Never and no "
                    + "ttlSecondsAfterFinished, the next failed pod is kept.");

    private final String label = Text.camelCase(this);
    private final String advice;

    JobCause(String advice) {
        this.advice = advice;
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
