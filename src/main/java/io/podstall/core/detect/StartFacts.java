package io.podstall.core.detect;

import io.podstall.model.findings.Fact;

/**
 * How a start fails.
 *
 * @param inDriver a storage or device driver is what fails, so pods that need none can still start on the node
 */
public record StartFacts(StartStage stage, boolean permanent, boolean inDriver) implements Fact {}
