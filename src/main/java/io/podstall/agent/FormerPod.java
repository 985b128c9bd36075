package io.podstall.agent;

import io.podstall.detect.Orphans;
import io.podstall.model.Ignore;
import io.podstall.model.Pod;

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
