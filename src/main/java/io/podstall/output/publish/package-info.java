/** Metrics, health and the read-only API. Whatever takes time is done off the event loop, on immutable snapshots. */
@NullMarked
package io.podstall.output.publish;

import org.jspecify.annotations.NullMarked;
