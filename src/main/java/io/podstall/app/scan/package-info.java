/** One-shot scans of a cluster or of saved files, and the recordings of the demo. */
@NullMarked
package io.podstall.app.scan;

import org.jspecify.annotations.NullMarked;
