/** What the commands look up beyond the objects' status: the log of a failed run, and what changed in a template. */
@NullMarked
package io.podstall.app.leads;

import org.jspecify.annotations.NullMarked;
