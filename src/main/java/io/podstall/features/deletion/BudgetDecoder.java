package io.podstall.features.deletion;

import io.podstall.codec.ObjectDecoder;
import io.podstall.codec.Schema;
import io.podstall.codec.SelectorDecoder;
import io.podstall.codec.Value;
import io.podstall.model.objects.Requirement;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class BudgetDecoder extends ObjectDecoder {
    private static final Schema<BudgetDecoder> SPEC = new Schema<BudgetDecoder>()
            .field(1, "minAvailable", (budget, value) -> budget.rule = "minAvailable: " + value.intOrString())
            .field(2, "selector", (budget, value) -> budget.selector = SelectorDecoder.read(value))
            .field(3, "maxUnavailable", (budget, value) -> budget.rule = "maxUnavailable: " + value.intOrString())
            .field(
                    4,
                    "unhealthyPodEvictionPolicy",
                    (budget, value) -> budget.evictsUnready = value.text().equals("AlwaysAllow"));

    /** It has only the one condition, DisruptionAllowed. */
    private static final Schema<BudgetDecoder> CONDITION = new Schema<BudgetDecoder>()
            .field(4, "lastTransitionTime", (budget, value) -> budget.changedAt = value.time())
            .field(6, "message", (budget, value) -> budget.problem = value.message());

    private static final Schema<BudgetDecoder> STATUS = new Schema<BudgetDecoder>()
            .field(3, "disruptionsAllowed", (budget, value) -> budget.allowed = value.number())
            .field(4, "currentHealthy", (budget, value) -> budget.healthy = value.number())
            .field(5, "desiredHealthy", (budget, value) -> budget.desired = value.number())
            .field(6, "expectedPods", (budget, value) -> budget.expected = value.number())
            .repeated(7, "conditions", (budget, value) -> value.read(CONDITION, budget));

    private static final Schema<BudgetDecoder> SCHEMA = new Schema<BudgetDecoder>()
            .nested(1, "metadata", metadata())
            .nested(2, "spec", SPEC)
            .nested(3, "status", STATUS);

    private @Nullable List<Requirement> selector;
    private String rule = "no rule";
    private boolean evictsUnready;
    private long allowed;
    private long healthy;
    private long desired;
    private long expected;
    private Instant changedAt = Times.UNKNOWN;
    private String problem = "";

    @Override
    protected void read(Value object) {
        object.read(SCHEMA, this);
    }

    @Override
    protected Budget build() {
        return new Budget(
                subject(ResourceKind.BUDGET),
                selector,
                rule,
                evictsUnready,
                new Budget.Counts(allowed, healthy, desired, expected),
                allowed == 0 ? Times.latest(changedAt, createdAt) : Times.UNKNOWN,
                problem);
    }
}
