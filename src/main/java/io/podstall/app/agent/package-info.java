/** The node agent: scans the kubelet's directory, reports orphans, and clears the safe ones. */
@NullMarked
package io.podstall.app.agent;

import org.jspecify.annotations.NullMarked;
