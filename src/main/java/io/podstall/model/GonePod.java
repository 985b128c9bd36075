package io.podstall.model;

import java.time.Instant;
import java.util.List;

/** A pod of which only Events are left, with what those show. */
public record GonePod(Subject subject, List<Event> events, Explanation explanation, Instant at) {}
