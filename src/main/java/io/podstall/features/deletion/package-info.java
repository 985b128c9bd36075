/** Namespaces, claims and drains that do not come to their end. */
@NullMarked
package io.podstall.features.deletion;

import org.jspecify.annotations.NullMarked;
