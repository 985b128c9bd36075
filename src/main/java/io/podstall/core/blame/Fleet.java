package io.podstall.core.blame;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What blame needs to know of the cluster. */
public interface Fleet {
    int nodes();

    int workloads();

    @Nullable
    Pod pod(String uid);

    /** Those of every revision. */
    Stream<Pod> podsOf(Workload workload);

    Stream<Pod> podsOfRevision(Workload workload);

    /** By the name of the volume. */
    Map<String, String> driversOf(Pod pod);

    Map<String, String> labelsOf(String namespace);
}
