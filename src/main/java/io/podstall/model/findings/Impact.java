package io.podstall.model.findings;

import java.util.Locale;

/** How much an incident takes away, from the least. */
public enum Impact {
    /** It may need nobody yet, as when a CronJob has failed once. Its severity is info, whatever its cause. */
    MINOR,
    /** Its workloads still have a Ready pod, or it keeps nothing from running. */
    DEGRADED,
    /** Some workload has no Ready pod. */
    DOWN,
    /** It is blamed on something that many share. */
    WIDESPREAD,
    /** As it opened or grew, no pod anywhere was seen to be created, scheduled or started. */
    CLUSTER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
