/** Pods that get no node. */
@NullMarked
package io.podstall.features.scheduling;

import org.jspecify.annotations.NullMarked;
