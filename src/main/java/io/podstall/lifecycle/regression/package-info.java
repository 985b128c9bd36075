/** Pods whose status has gone backward. */
@API(status = API.Status.INTERNAL)
@NullMarked
package io.podstall.lifecycle.regression;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
