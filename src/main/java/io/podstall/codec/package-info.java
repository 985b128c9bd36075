/** Protobuf, JSON and YAML into records. Each object's fields are described once, in a {@code Schema}. */
@NullMarked
package io.podstall.codec;

import org.jspecify.annotations.NullMarked;
