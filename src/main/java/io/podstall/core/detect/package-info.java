/** Detectors, the cause catalogue and incidents: pure functions of records. */
@NullMarked
package io.podstall.core.detect;

import org.jspecify.annotations.NullMarked;
