/** What pods leave behind: directories on a node's disk, and attachments. */
@NullMarked
package io.podstall.features.volumes;

import org.jspecify.annotations.NullMarked;
