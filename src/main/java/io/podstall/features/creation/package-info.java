/** Controllers that cannot create their pods. */
@NullMarked
package io.podstall.features.creation;

import org.jspecify.annotations.NullMarked;
