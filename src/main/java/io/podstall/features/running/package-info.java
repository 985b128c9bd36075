/** Pods that start, and then crash or stall. */
@NullMarked
package io.podstall.features.running;

import org.jspecify.annotations.NullMarked;
