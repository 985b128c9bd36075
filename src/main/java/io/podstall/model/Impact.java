package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Locale;
import org.apiguardian.api.API;

/** How much an incident takes away, from the least. */
@API(status = INTERNAL)
public enum Impact {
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
