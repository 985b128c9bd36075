package io.podstall.cli;

import io.podstall.output.publish.Address;
import picocli.CommandLine.Option;

/** Where the service listens. */
final class ServeOptions {
    @Option(
            names = "--metrics-address",
            paramLabel = "HOST:PORT",
            order = 20,
            description = "Serves /metrics, /livez and /readyz. Default: ${DEFAULT-VALUE}.")
    Address metrics = new Address("127.0.0.1", 9810);

    @Option(
            names = "--api-address",
            paramLabel = "HOST:PORT",
            order = 21,
            description =
                    "Serves the API and the status page; beyond loopback, callers need a token. Default: ${DEFAULT-VALUE}.")
    Address api = new Address("127.0.0.1", 9811);
}
