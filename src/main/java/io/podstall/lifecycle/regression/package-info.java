/** Pods whose status has gone backward. */
@NullMarked
package io.podstall.lifecycle.regression;

import org.jspecify.annotations.NullMarked;
