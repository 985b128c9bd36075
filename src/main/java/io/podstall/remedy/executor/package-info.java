/** Takes remedies through the safety checks and the ledger, and makes their writes. Every call blocks. */
@NullMarked
package io.podstall.remedy.executor;

import org.jspecify.annotations.NullMarked;
