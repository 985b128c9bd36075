package io.podstall.detect;

import io.podstall.model.Fact;

/** @param inDriver a storage or device driver is what fails, so pods that need none can still start on the node */
record StartFacts(boolean inDriver) implements Fact {}
