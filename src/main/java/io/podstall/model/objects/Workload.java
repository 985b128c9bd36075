package io.podstall.model.objects;

import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a pod is a replica of. Pods with equal workloads were made from one template, and so are peers.
 *
 * @param kind the kind of the pod's controller, or {@code Pod} if it has none
 * @param name the name that people use: a Deployment's or CronJob's rather than its ReplicaSet's or Job's
 * @param revision tells one template of the workload from the next
 * @param imageCache the kube-fledged ImageCache that the pod works for
 */
public record Workload(
        String namespace,
        String kind,
        String name,
        String revision,
        @Nullable String imageCache) {
    private static final Pattern SCHEDULED_MINUTE = Pattern.compile("-([23]\\d{7})$");

    /** A run can begin late and go on for long. A date such as 20261229 stands for a minute in 2008. */
    private static final Duration LATEST_RUN = Duration.ofDays(366);

    /** A controller makes another pod when this one has gone. */
    public boolean hasController() {
        return !kind.equals("Pod");
    }

    public boolean isReplicaSet() {
        return kind.equals("ReplicaSet");
    }

    public boolean isJob() {
        return kind.equals("Job");
    }

    public boolean isStatefulSet() {
        return kind.equals("StatefulSet");
    }

    public boolean isDaemonSet() {
        return kind.equals("DaemonSet");
    }

    /** The name of the pod's own controller, such as its ReplicaSet's. */
    public String controllerName() {
        return isReplicaSet() || isJob() ? revision : name;
    }

    /**
     * The name of a controller's workload: without the minute that a CronJob appends, or the hash that a Deployment does.
     *
     * @param activeAt when the controller did something, which tells that minute from a date or a build's number
     */
    public static String nameOf(String kind, String controller, String templateHash, Instant activeAt) {
        if (kind.equals("ReplicaSet") && controller.endsWith("-" + templateHash)) {
            return controller.substring(0, controller.length() - templateHash.length() - 1);
        }
        return kind.equals("Job") ? withoutScheduledMinute(controller, activeAt) : controller;
    }

    private static String withoutScheduledMinute(String job, Instant activeAt) {
        Matcher suffix = SCHEDULED_MINUTE.matcher(job);
        if (!suffix.find()) {
            return job;
        }
        Instant scheduled = Instant.ofEpochSecond(60 * Long.parseLong(suffix.group(1)));
        boolean fits = Duration.between(scheduled, activeAt).abs().compareTo(LATEST_RUN) < 0;
        return fits ? job.substring(0, suffix.start()) : job;
    }

    /** The same workload at any revision. */
    public Workload anyRevision() {
        return new Workload(namespace, kind, name, "", imageCache);
    }
}
