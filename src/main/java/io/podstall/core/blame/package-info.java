/** Whose fault each finding is, and what follows from that for each node: its health, and the breaker. */
@NullMarked
package io.podstall.core.blame;

import org.jspecify.annotations.NullMarked;
