/** Controllers that cannot create their pods. */
@NullMarked
package io.podstall.lifecycle.creation;

import org.jspecify.annotations.NullMarked;
