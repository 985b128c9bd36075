/** Takes repairs through the safety checks and the ledger, and makes their writes. Every call blocks. */
@NullMarked
package io.podstall.cluster.executor;

import org.jspecify.annotations.NullMarked;
