package io.podstall.features.creation;

import io.podstall.model.findings.Subcause;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads which resource of a ResourceQuota refuses a pod. */
final class Quota {
    private static final Pattern EXCEEDED = Pattern.compile(
            "exceeded quota: (?<quota>\\S+), requested: (?<key>[^\\s=]+)=(?<asked>[^\\s,]+)\\S* used: \\k<key>=(?<used>[^\\s,]+)\\S* limited: \\k<key>=(?<limit>[\\w.]*\\w)");
    private static final Pattern DEMANDED =
            Pattern.compile("failed quota: (?<quota>\\S+): must specify (?<key>[\\w./-]*\\w)");

    private Quota() {}

    /** Of several resources, the first. */
    static Optional<Subcause> subcauseIn(String message) {
        Matcher exceeded = EXCEEDED.matcher(message);
        if (exceeded.find()) {
            return Optional.of(of(
                    exceeded,
                    "The pod asks for " + exceeded.group("key") + "=" + exceeded.group("asked") + "; quota "
                            + exceeded.group("quota") + " allows " + exceeded.group("limit") + ", of which "
                            + exceeded.group("used") + " is used. Raise the quota, free some of it, or ask for less."));
        }
        Matcher demanded = DEMANDED.matcher(message);
        return demanded.find()
                ? Optional.of(
                        of(
                                demanded,
                                "Quota " + demanded.group("quota") + " demands " + demanded.group("key")
                                        + " of every container, and the pod does not set it. Set it in the template, or give the namespace a LimitRange with a default."))
                : Optional.empty();
    }

    private static Subcause of(Matcher refusal, String advice) {
        return new Subcause(refusal.group("key").replaceFirst("^(requests\\.|limits\\.|count/)", ""), advice);
    }
}
