/** The last day's incidents and repairs, which the leader keeps for the standby and for its own successor. */
@NullMarked
package io.podstall.cluster.history;

import org.jspecify.annotations.NullMarked;
