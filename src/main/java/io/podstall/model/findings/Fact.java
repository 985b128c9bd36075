package io.podstall.model.findings;

/** Something that a detector has established. Decisions rest on these, and never on a finding's cause or wording. */
public interface Fact {}
