package io.podstall.detect;

import static org.apiguardian.api.API.Status.INTERNAL;

import io.podstall.model.Fact;
import org.apiguardian.api.API;

/**
 * How a start fails.
 *
 * @param inDriver a storage or device driver is what fails, so pods that need none can still start on the node
 */
@API(status = INTERNAL)
public record StartFacts(Stage stage, boolean permanent, boolean inDriver) implements Fact {}
