/** Kubernetes' objects, cut down to the fields that podstall uses. */
@NullMarked
package io.podstall.model.objects;

import org.jspecify.annotations.NullMarked;
