package io.podstall.core.detect;

import io.podstall.model.findings.Fact;

/** The pod worked before it failed, so its template is not broken as such. */
public record HadBeenReady() implements Fact {}
