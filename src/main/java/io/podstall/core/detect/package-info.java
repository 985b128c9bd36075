/** What the features' detectors share: the view of a pod, its Events, and the catalogue of causes. */
@NullMarked
package io.podstall.core.detect;

import org.jspecify.annotations.NullMarked;
