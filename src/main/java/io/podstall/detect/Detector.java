package io.podstall.detect;

import io.podstall.lifecycle.start.StartFailure;
import io.podstall.lifecycle.termination.StuckTerminating;
import io.podstall.model.Pod;
import io.podstall.service.Modules;
import java.util.List;
import java.util.Optional;

/** Judges a pod's present state, so that a missed update heals with the next one. */
public interface Detector {

    Optional<Suspicion> inspect(PodView view);

    static List<Detector> all(DetectSettings settings, Classifier classifier) {
        return List.of(new StuckTerminating(settings.stuckTerminatingAfter()), new StartFailure(settings, classifier));
    }

    static Detector startFailure(DetectSettings settings, Classifier classifier) {
        return new StartFailure(settings, classifier);
    }

    /** False for most pods of a cluster: no detector or remedy has anything to say of them, whatever their Events or node. */
    static boolean mayConcern(Pod pod) {
        return Modules.ALL.concerns(pod);
    }
}
