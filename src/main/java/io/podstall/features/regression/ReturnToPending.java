package io.podstall.features.regression;

import io.podstall.model.findings.Fact;

/** A running pod went back to Pending. That is legal, as when its sandbox is made anew. */
public record ReturnToPending() implements Fact {}
