package io.podstall.model.objects;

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
    private static final Pattern SCHEDULED_MINUTE = Pattern.compile("-[23]\\d{7}$");

    /** A controller makes another pod when this one has gone. */
    public boolean hasController() {
        return !kind.equals("Pod");
    }

    public boolean isJob() {
        return kind.equals("Job");
    }

    public boolean isDaemonSet() {
        return kind.equals("DaemonSet");
    }

    /** The name of the pod's own controller, such as its ReplicaSet's. */
    public String controllerName() {
        return kind.equals("ReplicaSet") || isJob() ? revision : name;
    }

    /** The name of a controller's workload: without the minute that a CronJob appends, or the hash that a Deployment does. */
    public static String nameOf(String kind, String controller, String templateHash) {
        if (kind.equals("ReplicaSet") && controller.endsWith("-" + templateHash)) {
            return controller.substring(0, controller.length() - templateHash.length() - 1);
        }
        return kind.equals("Job") ? SCHEDULED_MINUTE.matcher(controller).replaceFirst("") : controller;
    }
}
