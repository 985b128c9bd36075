package io.podstall.features.start;

import io.podstall.core.detect.PodEvents;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.NodeImages;
import io.podstall.model.objects.Pod;
import java.util.List;

/**
 * The images that a pod mounts as volumes. The Events of their pulls name no container, and the kubelet reports their
 * failures in the status of the container that mounts them, so only the image in a message tells the two apart.
 */
record ImageVolumes(List<String> images) {
    static ImageVolumes of(Pod pod) {
        return new ImageVolumes(pod.traits().imageVolumes());
    }

    /** The pod's Events without those of these pulls. */
    PodEvents without(PodEvents events) {
        return images.isEmpty()
                ? events
                : events.matching(event -> images.stream().noneMatch(image -> isAbout(event, image)));
    }

    static PodEvents about(String image, PodEvents events) {
        return events.matching(event -> isAbout(event, image));
    }

    List<String> namedIn(String message) {
        return images.stream().filter(image -> names(message, image)).toList();
    }

    /** The kubelet quotes an image as the spec has it, and the runtime in full. */
    static boolean names(String message, String image) {
        return message.contains('"' + image + '"') || message.contains('"' + NodeImages.normalise(image) + '"');
    }

    private static boolean isAbout(Event event, String image) {
        return event.container().isEmpty() && names(event.message(), image);
    }
}
