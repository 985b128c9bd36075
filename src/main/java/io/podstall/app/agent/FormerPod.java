package io.podstall.app.agent;

import io.podstall.features.volumes.Orphans;
import io.podstall.model.findings.Ignore;
import io.podstall.model.objects.Pod;

/**
 * What is remembered of a pod that has gone. Its namespace and name are empty if nothing is.
 *
 * @param ignored its annotation leaves its orphan out of the findings
 */
record FormerPod(String namespace, String name, boolean optedOut, boolean ignored) {
    static final FormerPod UNKNOWN = new FormerPod("", "", false, false);

    static FormerPod of(Pod pod) {
        boolean ignored = Ignore.mayCover(pod.traits().ignore(), Orphans.KIND);
        return new FormerPod(pod.namespace(), pod.name(), pod.traits().optedOut() || ignored, ignored);
    }
}
