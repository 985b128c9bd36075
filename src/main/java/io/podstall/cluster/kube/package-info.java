/** Talks to the API server. Every call here blocks, so none may be made on the event loop. */
@NullMarked
package io.podstall.cluster.kube;

import org.jspecify.annotations.NullMarked;
