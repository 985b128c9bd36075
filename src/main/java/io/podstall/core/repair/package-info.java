/** Remedies, guards and budget arithmetic. Nothing here acts. */
@NullMarked
package io.podstall.core.repair;

import org.jspecify.annotations.NullMarked;
