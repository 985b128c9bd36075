/** All that is known of kube-fledged: its jobs, faults, repairs and signals. */
@NullMarked
package io.podstall.features.imagecache;

import org.jspecify.annotations.NullMarked;
