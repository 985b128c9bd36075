/** How far a workload has rolled out, and the wait for that. */
@NullMarked
package io.podstall.app.rollout;

import org.jspecify.annotations.NullMarked;
