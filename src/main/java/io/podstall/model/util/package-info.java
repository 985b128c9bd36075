/** Small helpers for text and time that every other folder may use. */
@NullMarked
package io.podstall.model.util;

import org.jspecify.annotations.NullMarked;
