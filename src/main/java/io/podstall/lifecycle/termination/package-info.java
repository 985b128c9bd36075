/** Pods that are stuck on their way out, and their force deletion. */
@API(status = API.Status.INTERNAL)
@NullMarked
package io.podstall.lifecycle.termination;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
