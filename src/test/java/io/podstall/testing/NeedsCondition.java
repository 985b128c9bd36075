package io.podstall.testing;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Enforces {@link Needs}. Each skip leaves a line in target/skipped, which the build prints at its end. */
final class NeedsCondition implements ExecutionCondition {
    private static final Path SKIPPED = Shell.PROJECT.resolve("target/skipped");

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
        try {
            Files.writeString(Files.createDirectories(SKIPPED).resolve(test), "Skipped: " + reason + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ConditionEvaluationResult.disabled(reason);
    }
}
