package io.podstall.testing;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Enforces {@link Needs}. Each skip prints what is missing, and how to get it. */
final class NeedsCondition implements ExecutionCondition {

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        List<Need.Lack> lacks = context.getElement().map(element -> element.getAnnotation(Needs.class)).stream()
                .flatMap(needs -> Stream.of(needs.value()))
                .flatMap(need -> need.lack().stream())
                .distinct()
                .toList();
        if (lacks.isEmpty()) {
            return ConditionEvaluationResult.enabled("it has what it needs");
        }
        String test = context.getRequiredTestClass().getSimpleName()
                + context.getTestMethod().map(method -> "." + method.getName()).orElse("");
        String reason = test + " needs "
                + lacks.stream()
                        .map(lack -> lack.what() + " (" + lack.repair() + ")")
                        .collect(joining(" and "));
        if ("true".equals(System.getenv("CI")) && lacks.stream().anyMatch(Need.Lack::installable)) {
            throw new AssertionError(reason);
        }
        System.err.println("Skipped: " + reason);

        return ConditionEvaluationResult.disabled(reason);
    }
}
