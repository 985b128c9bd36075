/** What follows from the incidents for each node: its health, and the breaker. */
@NullMarked
package io.podstall.blame;

import org.jspecify.annotations.NullMarked;
