package io.podstall.features.start;

import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.StartStage;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.NodeImages;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Which wider things can be behind a failed start. */
final class SharedCauses {
    private static final Pattern SANDBOX_IMAGE = Pattern.compile("image \\\\*\"([^\"\\\\]+)");
    private static final Pattern DRIVER = Pattern.compile(
            "(?:external-attacher of |driver name |not contain driver |kubernetes\\.io/csi/(?=\\S+\\^)|/plugins/(?=[^/\\s]+/csi\\.sock))([a-z0-9][a-z0-9.-]*[a-z0-9])");

    private SharedCauses() {}

    static Sharing of(Obstacle obstacle, StartError failure) {
        StartCause cause = failure.match().cause();
        Set<Blame.Kind> by = EnumSet.noneOf(Blame.Kind.class);
        // A registry throttles by address, which a node or a pool can have to itself.
        if (!cause.sameOnEveryNode() || cause.fromRegistry()) {
            by.add(Blame.Kind.NODE);
        }
        Optional<String> service = Optional.empty();
        boolean unknown = cause.equals(StartCause.UNKNOWN);
        if (cause.fromRegistry() || (unknown && obstacle.stage() == StartStage.IMAGE)) {
            by.add(Blame.Kind.REGISTRY);
            service = Optional.ofNullable(obstacle.image())
                    .or(() -> first(SANDBOX_IMAGE, failure.message()))
                    .map(NodeImages::registryOf);
        } else if (obstacle.stage() == StartStage.VOLUMES && !cause.sameOnEveryNode() && !cause.permanent()) {
            by.add(Blame.Kind.STORAGE_DRIVER);
            service = obstacle.failures().stream()
                    .flatMap(any -> first(DRIVER, any.message()).stream())
                    .findFirst();
        }
        // With nothing narrower to name, failures everywhere are still one outage.
        if (service.isEmpty() && (unknown || by.contains(Blame.Kind.STORAGE_DRIVER))) {
            by.add(Blame.Kind.CLUSTER);
        }
        LifecycleStep step = switch (obstacle.stage()) {
            case VOLUMES, SANDBOX -> LifecycleStep.SANDBOX;
            case IMAGE -> LifecycleStep.PULL;
            case CONTAINER -> LifecycleStep.START;
        };
        return new Sharing(step, Set.copyOf(by), service.orElse(""), !cause.permanent() && !unknown);
    }

    private static Optional<String> first(Pattern pattern, String message) {
        return pattern.matcher(message).results().findFirst().map(found -> found.group(1));
    }
}
