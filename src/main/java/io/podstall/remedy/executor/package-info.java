/** Takes remedies through the safety checks and the ledger, and makes their writes. Every call blocks. */
@API(status = API.Status.INTERNAL)
@NullMarked
package io.podstall.remedy.executor;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
