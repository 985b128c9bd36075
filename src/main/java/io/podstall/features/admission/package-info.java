/** Pods that a kubelet rejects or evicts. */
@NullMarked
package io.podstall.features.admission;

import org.jspecify.annotations.NullMarked;
