/** What a repair is, the guards that it must pass, and the arithmetic of budgets. Nothing here writes. */
@NullMarked
package io.podstall.core.repair;

import org.jspecify.annotations.NullMarked;
