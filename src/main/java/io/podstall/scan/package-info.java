/** One-shot scans of a cluster or of saved files, and the recordings of the demo. */
@API(status = API.Status.INTERNAL)
@NullMarked
package io.podstall.scan;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
