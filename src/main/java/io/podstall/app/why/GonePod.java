package io.podstall.app.why;

import io.podstall.model.findings.Explanation;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Subject;
import java.time.Instant;
import java.util.List;

/** A pod of which only Events are left, with what those show. */
public record GonePod(Subject subject, List<Event> events, Explanation explanation, Instant at) {}
