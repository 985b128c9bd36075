/** What is wrong with one workload, node, namespace or claim, or was wrong with a pod that has gone. */
@NullMarked
package io.podstall.app.why;

import org.jspecify.annotations.NullMarked;
