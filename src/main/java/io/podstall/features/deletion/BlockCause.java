package io.podstall.features.deletion;

import io.podstall.model.findings.Cause;
import io.podstall.model.util.Text;

/** What keeps a deletion or a drain from ending. */
enum BlockCause implements Cause {
    NAMESPACE_CONTENT(
            "Objects remain in the namespace. Find the controller that owns their finalizers, and why it does not remove them: it is "
                    + "often uninstalled before its objects. Removing the namespace's own finalizer would leave them behind."),
    API_UNAVAILABLE(
            "Kubernetes cannot tell that the namespace is empty, because an API does not answer. Repair the APIService or webhook that the "
                    + "message names, or delete it if its server has gone for good. Until then no namespace can be deleted."),
    CLAIM_IN_USE(
            "A claim stays for as long as a pod names it, even one that has finished. Delete those pods or take the volume out of their "
                    + "workload. The deletion cannot be undone, so first save the data if it was a mistake."),
    DISRUPTION_BUDGET(
            "The eviction API refuses the pod until its PodDisruptionBudget allows a disruption. Make the budget's other pods Ready, "
                    + "add a replica, or loosen the budget. Deleting the pod instead ignores the budget."),
    UNKNOWN(
            "Find the controller that owns the finalizer, and why it has not removed it. If only Kubernetes' own is left, check kube-controller-manager.");

    private final String label = Text.camelCase(this);
    private final String advice;

    BlockCause(String advice) {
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
