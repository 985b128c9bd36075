package io.podstall.codec;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Subject;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads more of the few pods that carry certain labels or images, so that the others cost nothing more. */
public interface PodDecoderExtension {
    List<String> labels();

    /** The labels are those of {@link #labels} that the pod has. */
    boolean appliesTo(Pod pod, Map<String, String> labels);

    /** The controller's kind, name and UID are empty if there is none. */
    Pod complete(Pod pod, Map<String, String> labels, Subject controller, @Nullable Value spec);
}
