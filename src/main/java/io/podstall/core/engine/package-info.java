/** Cluster state, deadlines and open findings. It has no clock and does no I/O; one thread drives it. */
@NullMarked
package io.podstall.core.engine;

import org.jspecify.annotations.NullMarked;
