package io.podstall.core.blame;

import java.util.List;
import java.util.Map;

/**
 * @param nodeGroupLabels those that group nodes, beyond the usual ones
 * @param ownerLabels the labels of pods or namespaces to copy onto alerts, each with its name there
 */
public record BlameSettings(List<String> nodeGroupLabels, Map<String, String> ownerLabels) {
    public static final BlameSettings DEFAULTS = new BlameSettings(List.of(), Map.of());
}
