package io.podstall.cluster.kube;

import static java.util.Objects.requireNonNullElse;

import io.kubernetes.client.openapi.models.V1Lease;
import io.kubernetes.client.openapi.models.V1LeaseSpec;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.podstall.codec.JsonMap;
import io.podstall.codec.Tree;
import io.podstall.model.util.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Leadership by a Lease. Expiry runs on this process's monotonic clock from when it saw the record change, so no two
 * clocks need agree. The client's own elector uses the wall clock, and never campaigns again once it has lost.
 */
public final class Elector {
    private static final Logger LOG = LoggerFactory.getLogger(Elector.class);
    private static final int LEASE_SECONDS = 15;

    /** A leader that cannot renew stops acting well before another may take over. */
    private static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);

    /** A leader that cannot act for this long makes way for one that may. */
    private static final Duration UNFIT_LIMIT = Duration.ofSeconds(45);

    /** Far longer than a takeover lasts. */
    private static final Duration VACANCY = Duration.ofMinutes(1);

    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);
    private static final Duration POLL_EVERY = Duration.ofSeconds(1);

    private final Api api;
    private final Target target;
    private final String identity;
    private final LongSupplier nanoClock;
    private volatile long leadsUntil;

    private Tree seen = new Tree(null);
    private volatile long seenAt;
    private long fitAt;
    private String logged = "";

    public Elector(Api api, String namespace, String identity, LongSupplier nanoClock) {
        this.api = api;
        this.target = leaseIn(namespace);
        this.identity = identity;
        this.nanoClock = nanoClock;
        this.leadsUntil = nanoClock.getAsLong();
        this.seenAt = leadsUntil;
    }

    /** May be called from any thread. */
    public boolean leads() {
        return nanoClock.getAsLong() - leadsUntil < 0;
    }

    /** Whether no replica has been seen to renew the Lease for a while. May be called from any thread. */
    public boolean isVacant() {
        return nanoClock.getAsLong() - seenAt > VACANCY.toNanos();
    }

    /** Renews the Lease, or takes it if it is free and this replica is fit to. Blocks, and returns how long to rest. */
    public Duration step(boolean fit) {
        long began = nanoClock.getAsLong();
        fitAt = fit ? began : fitAt;
        try {
            Tree lease = api.get(target).orElse(new Tree(null));
            if (!lease.get("spec").equals(seen)) {
                seen = lease.get("spec");
                seenAt = nanoClock.getAsLong();
            }
            V1LeaseSpec spec = Models.read(seen, V1LeaseSpec.class);
            String holder = requireNonNullElse(spec.getHolderIdentity(), "");
            Duration term = Duration.ofSeconds(requireNonNullElse(spec.getLeaseDurationSeconds(), LEASE_SECONDS));
            boolean free = holder.isEmpty() || began - seenAt > term.toNanos();
            if (holder.equals(identity) && began - fitAt > UNFIT_LIMIT.toNanos()) {
                leadsUntil = began;
                release();
                return POLL_EVERY;
            }
            if (!(holder.equals(identity) || (free && fit))) {
                leadsUntil = began;
                String why = holder.isEmpty() ? " until fit to lead" : "; the leader is " + holder;
                logOnChange(Level.INFO, "standing by" + why);
                return POLL_EVERY;
            }
            hold(lease, spec);
            leadsUntil = began + RENEW_DEADLINE.toNanos();
            logOnChange(Level.INFO, "leading as " + identity);
            return RENEW_EVERY;
        } catch (KubeException e) {
            if (e.code() != 409) {
                logOnChange(Level.WARN, "leader election: " + e.getMessage());
            }
            return Durations.clamp(e.retryAfter(), POLL_EVERY, RENEW_DEADLINE);
        }
    }

    /** Lets a standby take over without waiting. Call it only once nothing acts any more. */
    public void release() {
        try {
            Tree lease = api.get(target).orElse(new Tree(null));
            if (lease.text("spec", "holderIdentity").equals(identity)) {
                swap(lease, new V1LeaseSpec().holderIdentity("").leaseDurationSeconds(1));
            }
        } catch (KubeException e) {
            LOG.warn("cannot release the Lease: {}", e.getMessage());
        }
    }

    private void hold(Tree lease, V1LeaseSpec old) throws KubeException {
        OffsetDateTime now = api.connection().clock().instant().atOffset(ZoneOffset.UTC);
        V1LeaseSpec spec = new V1LeaseSpec()
                .holderIdentity(identity)
                .leaseDurationSeconds(LEASE_SECONDS)
                .renewTime(now);
        if (!identity.equals(requireNonNullElse(old.getHolderIdentity(), ""))) {
            int transitions = lease.isObject() ? requireNonNullElse(old.getLeaseTransitions(), 0) + 1 : 0;
            spec.acquireTime(now).leaseTransitions(transitions);
        }
        if (lease.isObject()) {
            swap(lease, spec);
        } else {
            V1Lease first = new V1Lease().apiVersion(target.apiVersion()).kind("Lease");
            first.metadata(new V1ObjectMeta().name(target.name())).spec(spec);
            api.create(target, Models.write(first));
        }
    }

    /** The rest goes back as it came: fields that the model lacks survive, and the version makes a compare-and-swap. */
    private void swap(Tree lease, V1LeaseSpec changes) throws KubeException {
        JsonMap spec = JsonMap.of(lease.get("spec").value()).withAll(Models.write(changes));
        api.update(target, JsonMap.of(lease.value()).with("spec", spec));
    }

    private void logOnChange(Level level, String state) {
        if (!state.equals(logged)) {
            logged = state;
            LOG.atLevel(level).log(state);
        }
    }

    static Target leaseIn(String namespace) {
        return new Target("coordination.k8s.io/v1", "leases", namespace, "podstall");
    }

    /** For a process that takes no part in the election. A Lease that it may not read counts as free. */
    public static boolean isHeldIn(String namespace, Api api) throws KubeException {
        try {
            Tree lease = api.get(leaseIn(namespace)).orElse(new Tree(null)).get("spec");
            Instant expiry = lease.time("renewTime").plusSeconds(lease.number("leaseDurationSeconds"));
            return !lease.text("holderIdentity").isEmpty()
                    && api.connection().clock().instant().isBefore(expiry);
        } catch (KubeException e) {
            if (e.absence().isEmpty()) {
                throw e;
            }
            return false;
        }
    }
}
