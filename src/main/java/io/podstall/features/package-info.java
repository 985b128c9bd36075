/** The list of features. Each has a folder of its own below this one. */
@NullMarked
package io.podstall.features;

import org.jspecify.annotations.NullMarked;
