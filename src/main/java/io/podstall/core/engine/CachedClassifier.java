package io.podstall.core.engine;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.podstall.core.detect.Classifier;
import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.StartStage;
import java.util.Optional;

/** A pod is judged again on each of its updates, mostly over the same messages. */
final class CachedClassifier implements Classifier {
    private static final int MAX_MESSAGES = 2048;

    private record Question(StartStage stage, String reason, String message) {}

    private final Classifier classifier;
    private final LoadingCache<Question, Match> answers;

    CachedClassifier(Classifier classifier) {
        this.classifier = classifier;
        answers = Caffeine.newBuilder()
                .maximumSize(MAX_MESSAGES)
                .executor(Runnable::run)
                .build(question -> classifier.classify(question.stage(), question.reason(), question.message()));
    }

    @Override
    public Match classify(StartStage stage, String reason, String message) {
        return answers.get(new Question(stage, reason, message));
    }

    @Override
    public Optional<StartCause> named(String cause) {
        return classifier.named(cause);
    }

    @Override
    public boolean failsPulls(String cause) {
        return classifier.failsPulls(cause);
    }
}
