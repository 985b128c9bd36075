package io.podstall.model.findings;

/** How a finding counts toward its incident's impact, where the step at which it stops a pod does not say. */
public enum Harm implements Fact {
    /** An incident of only such findings is {@link Impact#MINOR}. */
    MINOR,
    /** Its workload is down unless another of its pods is Ready. */
    TAKES_A_REPLICA;

    public boolean marks(Finding finding) {
        return finding.fact(Harm.class).filter(this::equals).isPresent();
    }
}
