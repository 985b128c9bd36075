/** Finds known causes in text that was made for people. */
@NullMarked
package io.podstall.core.explain;

import org.jspecify.annotations.NullMarked;
