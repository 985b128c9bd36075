/** Pods whose status has gone backward. */
@NullMarked
package io.podstall.features.regression;

import org.jspecify.annotations.NullMarked;
