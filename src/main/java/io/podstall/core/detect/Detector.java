package io.podstall.core.detect;

import java.util.Optional;

/** Judges a pod's present state, so that a missed update heals with the next one. */
public interface Detector {

    Optional<Suspicion> inspect(PodView view);
}
