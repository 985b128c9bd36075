package io.podstall.codec;

import io.podstall.model.objects.Change;

/**
 * One object, or the news that it could not be read.
 *
 * @param version empty if decoding failed before it
 */
public record Decoded(Change change, String version) {}
