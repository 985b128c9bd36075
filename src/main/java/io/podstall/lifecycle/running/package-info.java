/** Pods that start, and then crash or stall. */
@NullMarked
package io.podstall.lifecycle.running;

import org.jspecify.annotations.NullMarked;
