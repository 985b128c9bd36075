/** Pods that a kubelet rejects or evicts. */
@NullMarked
package io.podstall.lifecycle.admission;

import org.jspecify.annotations.NullMarked;
