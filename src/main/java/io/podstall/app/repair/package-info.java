/** Repairs that a person asks for, with their own rights. */
@NullMarked
package io.podstall.app.repair;

import org.jspecify.annotations.NullMarked;
