/** Scheduled pods that cannot start, and why. */
@API(status = API.Status.INTERNAL)
@NullMarked
package io.podstall.lifecycle.start;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
