package io.podstall.output.publish;

/** A reason why what is known may be stale. It is a fault unless it is a list or replay under way. */
public record NotSyncedReason(String reason, boolean fault) {}
