/** Pods that are stuck on their way out, and their force deletion. */
@NullMarked
package io.podstall.lifecycle.termination;

import org.jspecify.annotations.NullMarked;
