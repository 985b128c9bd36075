package io.podstall.model.objects;

/**
 * The memory limit that a container runs under. Each quantity is as written, or empty.
 *
 * @param ofPod the container has none of its own, and shares this one with the rest of its pod
 * @param asked what its spec asks for instead, while a resize has not been made
 */
public record MemoryLimit(String inForce, boolean ofPod, String asked) {
    public static final MemoryLimit NONE = new MemoryLimit("", false, "");

    /** The status has the last word, since the spec can be changed while the container runs. */
    public static MemoryLimit of(String inStatus, String inSpec, String ofPod) {
        if (inStatus.isEmpty() && inSpec.isEmpty()) {
            return ofPod.isEmpty() ? NONE : new MemoryLimit(ofPod, true, "");
        }
        if (inStatus.isEmpty() || inStatus.equals(inSpec)) {
            return new MemoryLimit(inSpec, false, "");
        }
        return new MemoryLimit(inStatus, inSpec.isEmpty() && inStatus.equals(ofPod), inSpec);
    }

    /** A sentence about the container. */
    public String describe() {
        if (inForce.isEmpty()) {
            return "no memory limit is shown for it";
        }
        if (ofPod) {
            return "it has no limit of its own, but its pod's containers share a memory limit of " + inForce;
        }
        return "its memory limit is " + inForce
                + (asked.isEmpty() ? "" : "; the resize to " + asked + " has not been made");
    }
}
