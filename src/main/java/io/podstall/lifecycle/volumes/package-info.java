/** What pods leave behind: directories on a node's disk, and attachments. */
@API(status = API.Status.INTERNAL)
@NullMarked
package io.podstall.lifecycle.volumes;

import org.apiguardian.api.API;
import org.jspecify.annotations.NullMarked;
