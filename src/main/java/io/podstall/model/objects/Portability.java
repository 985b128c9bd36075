package io.podstall.model.objects;

/**
 * What decides whether a pod could run on another node.
 *
 * @param dependsOnOtherPods where it fits depends on where other pods are: by affinity, by a spread or by a host port
 */
public record Portability(Placement placement, boolean mountsHostPath, boolean dependsOnOtherPods) {}
