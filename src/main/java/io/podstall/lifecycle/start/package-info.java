/** Scheduled pods that cannot start, and why. */
@NullMarked
package io.podstall.lifecycle.start;

import org.jspecify.annotations.NullMarked;
