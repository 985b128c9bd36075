package io.podstall.codec;

import io.podstall.model.objects.Requirement;
import java.util.ArrayList;
import java.util.List;

/** Label selectors, and the terms of a node affinity. */
public final class SelectorDecoder {
    private static final Schema<SelectorDecoder> EXPRESSION = new Schema<SelectorDecoder>()
            .field(1, "key", (expression, value) -> expression.key = value.symbol())
            .field(2, "operator", (expression, value) -> expression.operator = value.symbol())
            .repeated(3, "values", (expression, value) -> expression.values.add(value.symbol()));
    private static final Schema<List<Requirement>> SELECTOR = new Schema<List<Requirement>>()
            .field(1, "matchLabels", SelectorDecoder::addLabels)
            .repeated(2, "matchExpressions", SelectorDecoder::addExpression);
    private static final Schema<List<Requirement>> NODE_TERM = new Schema<List<Requirement>>()
            .repeated(1, "matchExpressions", SelectorDecoder::addExpression)
            .repeated(2, "matchFields", SelectorDecoder::addExpression);

    private final List<String> values = new ArrayList<>();
    private String key = "";
    private String operator = "";

    private SelectorDecoder() {}

    public static List<Requirement> read(Value selector) {
        return List.copyOf(selector.read(SELECTOR, new ArrayList<>()));
    }

    static List<Requirement> readNodeTerm(Value term) {
        return List.copyOf(term.read(NODE_TERM, new ArrayList<>()));
    }

    static void addLabels(List<Requirement> all, Value labels) {
        labels.forEachEntry((key, value) -> all.add(Requirement.equal(key, value.symbol())));
    }

    private static void addExpression(List<Requirement> all, Value value) {
        SelectorDecoder expression = value.read(EXPRESSION, new SelectorDecoder());
        all.add(new Requirement(expression.key, expression.operator, List.copyOf(expression.values)));
    }
}
