package io.podstall.core.blame;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import java.util.ArrayList;
import java.util.List;

/** Where a workload or an image is known to start. */
public interface Peers {
    /** What peers have in common. */
    sealed interface Trait {}

    record SameWorkload(Workload workload) implements Trait {}

    record SameImage(String image) implements Trait {}

    /** How many pods with the trait have started, on any node. */
    int started(Trait trait);

    boolean startedOn(Trait trait, String node);

    /** The traits that this pod shows to be sound. */
    static List<Trait> provenBy(Pod pod) {
        List<Trait> traits = new ArrayList<>(pod.containers().size() + 1);
        if (pod.hasStarted()) {
            traits.add(new SameWorkload(pod.workload()));
        }
        for (Container container : pod.containers()) {
            if (container.hasStarted() && !traits.contains(new SameImage(container.image()))) {
                traits.add(new SameImage(container.image()));
            }
        }
        return traits;
    }
}
