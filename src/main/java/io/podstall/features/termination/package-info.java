/** Pods that are stuck on their way out, and their force deletion. */
@NullMarked
package io.podstall.features.termination;

import org.jspecify.annotations.NullMarked;
