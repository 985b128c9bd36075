package io.podstall.cluster.kube;

import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.codec.Json;
import io.podstall.features.Modules;
import io.podstall.testing.ControlPlane;
import io.podstall.testing.Manifest;
import io.podstall.testing.Need;
import io.podstall.testing.Needs;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Needs(Need.CONTROL_PLANE)
class ElectorIT {
    @AutoClose
    private static final ControlPlane CLUSTER = new ControlPlane();

    private long nanos;

    private Elector elector(String namespace, String identity) {
        return new Elector(
                new Api(Connection.to(CLUSTER.kubeconfig(), null, Modules.ALL.decoders())),
                namespace,
                identity,
                () -> nanos);
    }

    /** Steps it as its thread would, and returns how long it took to lead. */
    private Duration timeToLead(Elector elector) {
        long began = nanos;
        for (Duration rest = elector.step(true); !elector.leads(); rest = elector.step(true)) {
            nanos += rest.toNanos();
            assertThat(Duration.ofNanos(nanos - began)).isLessThan(Duration.ofMinutes(5));
        }
        return Duration.ofNanos(nanos - began);
    }

    @Test
    void aLeaderThatFallsSilentStopsBeforeAnotherStartsAndCanLeadAgain() {
        Elector one = elector("default", "one");
        Elector other = elector("default", "other");
        assertThat(timeToLead(one)).isZero();
        nanos += Duration.ofSeconds(10).toNanos();
        assertThat(one.leads()).isFalse();

        assertThat(timeToLead(other)).isEqualTo(Duration.ofSeconds(16));
        one.step(true);
        assertThat(one.leads()).isFalse();

        other.release();
        one.step(false);
        assertThat(one.leads()).as("one that is not in sync").isFalse();
        assertThat(timeToLead(one)).isZero();

        nanos += Duration.ofSeconds(46).toNanos();
        one.step(false);
        assertThat(timeToLead(other))
                .as("once the leader has been blind for long")
                .isZero();
    }

    @Test
    void anEmptyLeaseIsFreeAndAHoldersOwnTermIsHonoured() {
        Manifest lease = new Manifest("coordination.k8s.io/v1", "Lease", "podstall");
        CLUSTER.create(lease.in("kube-public"));
        assertThat(timeToLead(elector("kube-public", "one"))).isZero();

        CLUSTER.create(lease.in("kube-system")
                .with("spec", Json.object("holderIdentity", "slow", "leaseDurationSeconds", 40)));
        assertThat(timeToLead(elector("kube-system", "one"))).isEqualTo(Duration.ofSeconds(41));
    }
}
