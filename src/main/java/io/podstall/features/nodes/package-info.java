/** Repairs for a Ready node that starts no pods: a taint, a condition, and moving its pods away. */
@NullMarked
package io.podstall.features.nodes;

import org.jspecify.annotations.NullMarked;
