/** Pods that get no node. */
@NullMarked
package io.podstall.lifecycle.scheduling;

import org.jspecify.annotations.NullMarked;
