package io.podstall.service;

import io.podstall.kube.KubeException;
import io.podstall.model.Action;
import io.podstall.model.ImageCache;
import io.podstall.model.Reason;
import io.podstall.model.Times;
import io.podstall.model.Verdict;
import io.podstall.remedy.Fresh;
import io.podstall.remedy.Lookup;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.Write;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Annotations that were written for kube-fledged. A repair is done only once the controller has taken its annotation up. */
final class PendingTriggers {
    private static final Logger LOG = LoggerFactory.getLogger(PendingTriggers.class);
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private record Pending(Remedy.Case about, Write.Trigger trigger, String description, Instant at) {}

    private final ClusterAccess cluster;
    private final BiConsumer<Remedy.Case, Verdict> onOutcome;
    /** By the cache's UID. None stays for longer than the limit. */
    private final Map<String, Pending> pending = new LinkedHashMap<>();

    private Instant lookedAt = Instant.MIN;

    PendingTriggers(ClusterAccess cluster, BiConsumer<Remedy.Case, Verdict> onOutcome) {
        this.cluster = cluster;
        this.onOutcome = onOutcome;
    }

    /** Returns the verdict for the meantime. */
    Verdict add(Remedy.Case about, Write.Trigger trigger, String description, Instant now) {
        Pending earlier = pending.put(about.subject().uid(), new Pending(about, trigger, description, now));
        if (earlier != null) {
            onOutcome.accept(earlier.about(), verdict(earlier, trigger.target()));
        }
        LOG.atInfo()
                .addKeyValue("subject", about.subject().qualifiedName())
                .addKeyValue("detail", description)
                .log("asked kube-fledged");
        return Verdict.because(about.action(), Reason.NOT_TAKEN_UP_YET, "asked the controller to " + description);
    }

    void look(Instant now) {
        if (!pending.isEmpty() && !now.isBefore(lookedAt.plus(LOOK_EVERY))) {
            lookedAt = now;
            for (Pending one : List.copyOf(pending.values())) {
                outcome(one, now).ifPresent(verdict -> {
                    pending.remove(one.about().subject().uid());
                    onOutcome.accept(one.about(), verdict);
                });
            }
        }
    }

    private Optional<Verdict> outcome(Pending one, Instant now) {
        Action action = one.about().action();
        ImageCache target = one.trigger().target();
        Verdict failure;
        try {
            Optional<ImageCache> cache = new Fresh(cluster.read(Lookup.of(target))).same(ImageCache.class, target);
            if (cache.isEmpty()) {
                return Optional.of(Verdict.because(action, Reason.CHANGED, "the cache went after it was annotated"));
            }
            if (one.trigger().isTakenUpIn(cache.get())) {
                return Optional.of(verdict(one, cache.get()));
            }
            failure = verdict(one, cache.get());
        } catch (KubeException e) {
            lookedAt = now.plus(Collections.max(List.of(e.retryAfter(), AFTER_FAILURE)));
            failure = Verdict.because(
                    action, e.reason(), "the cache was annotated, but what came of it is not known: " + e.getMessage());
        }
        return now.isBefore(one.at().plus(LIMIT)) ? Optional.empty() : Optional.of(failure);
    }

    private static Verdict verdict(Pending one, ImageCache cache) {
        Action action = one.about().action();
        return one.trigger().isTakenUpIn(cache)
                ? Verdict.of(action, Verdict.Outcome.DONE, one.description())
                : Verdict.because(
                        action,
                        Reason.CONTROLLER_UNRESPONSIVE,
                        "the controller was asked to " + one.description() + ", and has not begun in "
                                + Times.format(LIMIT));
    }
}
