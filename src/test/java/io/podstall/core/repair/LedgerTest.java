package io.podstall.core.repair;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.RefusalReason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
    @Test
    void itIsBoundedAndSaysSoRatherThanForget() {
        RepairSettings.Rule rule = new RepairSettings.Rule(Mode.ENFORCE, 999_999, 1);
        Ledger ledger = Ledger.EMPTY;
        for (int i = 0; i < Ledger.MAX_ROWS; i++) {
            ledger = ledger.reserve(new Ledger.Request(ForceDelete.TYPE, "node-" + i, rule, "claim-" + i, null), T0);
        }
        Ledger.Request another = new Ledger.Request(ForceDelete.TYPE, "other", rule, "other", null);

        assertThat(ledger.claims()).hasSize(100);
        assertThat(ledger.objection(another, at(3600)))
                .map(Plan.Decline::reason)
                .contains(RefusalReason.LEDGER_FULL);
        assertThat(ledger.objection(another, at(3660))).isEmpty();
        assertThat(ledger.reserve(another, at(3660)).spends()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"1,1,false", "1,5,false", "2,5,true", "2,6,false", "3,10,true", "1000,5000,false", "1001,5000,true"})
    void theBreakerOpensAboveAFifthRoundedUp(int notReady, int nodes, boolean open) {
        assertThat(new Breaker(true, notReady, nodes).isOpen()).isEqualTo(open);
    }
}
