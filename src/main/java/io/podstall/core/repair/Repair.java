package io.podstall.core.repair;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Subject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A repair with all that its decision rests on, so that the same decision can be taken again on a fresh read. */
public interface Repair {
    /**
     * What a repair is for.
     *
     * @param finding the one that shows its verdict, if any
     * @param since older faults go first
     */
    record Case(
            RepairType repairType,
            Subject subject,
            @Nullable String node,
            Finding.@Nullable Key finding,
            Instant since) {
        public record Key(RepairType repairType, String uid, Finding.@Nullable Key finding) {}

        public Key key() {
            return new Key(repairType, subject.uid(), finding);
        }
    }

    enum Effect {
        REPAIR,
        /** It keeps what an earlier repair has left up to date. That takes no budget. */
        RENEW,
        /** It takes back what an earlier repair has left. No mode, budget or breaker holds that up. */
        UNDO
    }

    Case about();

    default Effect effect() {
        return Effect.REPAIR;
    }

    /** What takes its place while repairs are paused, or the ledger is unreadable. */
    default Repair whenHalted() {
        return this;
    }

    /** Names an object concerned that has opted out of repairs, if one has. */
    @Nullable
    String optedOut();

    Plan plan(Instant now);

    /** The repair that makes up for what this one costs. This one is not made while that has no budget. */
    default Optional<RepairType> followUp() {
        return Optional.empty();
    }

    /** What must be read afresh before acting. */
    List<Lookup> lookups();

    /** This repair over what was read. Empty if its subject is gone or needs it no more. */
    Optional<? extends Repair> given(Fresh fresh);
}
