package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Something that a detector has established. Decisions rest on these, and never on a finding's cause or wording. */
@API(status = INTERNAL)
public interface Fact {}
