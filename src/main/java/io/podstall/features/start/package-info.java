/** Scheduled pods that cannot start, and why. */
@NullMarked
package io.podstall.features.start;

import org.jspecify.annotations.NullMarked;
