package io.podstall.output.publish;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Listing.Filter;
import io.podstall.output.report.JsonReport;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request for incidents that have ended, the latest first. */
final class HistoryList {
    private static final List<Filter<PastIncident>> FILTERS = List.of(
            new Filter<>("id", PastIncident::id),
            new Filter<>("kind", PastIncident::type),
            new Filter<>("cause", PastIncident::cause),
            new Filter<>(
                    "cache",
                    incident -> incident.blame().kind() == Blame.Kind.CACHE
                            ? incident.blame().name()
                            : null));

    /** A retry of a cache takes minutes to show. */
    private static final Duration TO_TAKE_EFFECT = Duration.ofMinutes(10);

    /** A repair is recorded only once its effect has been seen. */
    private static final Duration TO_BE_RECORDED = Duration.ofSeconds(30);

    private final Listing<PastIncident> listing;
    private final Search search;
    private final Published.Past past;
    private final List<Attempt> attempts;

    HistoryList(HttpServerRequest request, Published published) {
        listing = new Listing<>(request, FILTERS, "namespace", "node", "q");
        search = listing.search();
        past = published.past();
        attempts = published.attempts();
    }

    Map<String, @Nullable Object> page() {
        Map<String, List<Attempt>> made = attempts.stream()
                .filter(attempt -> attempt.sort().done())
                .collect(groupingBy(attempt -> attempt.subject().uid()));
        Stream<PastIncident> ended =
                past.incidents().stream().filter(incident -> !incident.isOpen() && isWanted(incident));
        Map<String, @Nullable Object> body =
                listing.page("incidents", ended, HistoryList::latestFirst, incident -> json(incident, made));
        body.putAll(Json.object("stored", past.stored(), "problem", past.problem()));
        return body;
    }

    private boolean isWanted(PastIncident incident) {
        return listing.admits(incident)
                && search.matches(incident)
                && listing.admitsAny("namespace", incident.namespaces())
                && listing.admitsAny("node", incident.nodes());
    }

    private static String latestFirst(PastIncident incident) {
        return (Long.MAX_VALUE - requireNonNull(incident.endedAt()).getEpochSecond()) + "/" + incident.id();
    }

    private static Object json(PastIncident incident, Map<String, List<Attempt>> made) {
        return JsonMap.of(JsonReport.of(incident))
                .with("repair", endingRepair(incident, made).map(JsonReport::of).orElse(null));
    }

    /** The last that was made to one of its last subjects, shortly before its end. */
    private static Optional<Attempt> endingRepair(PastIncident incident, Map<String, List<Attempt>> made) {
        if (!incident.partOf().isEmpty()) {
            return Optional.empty();
        }
        Instant end = requireNonNull(incident.endedAt());
        Instant earliest = Times.latest(incident.since(), end.minus(TO_TAKE_EFFECT));
        List<String> last = incident.latest().subjects();
        return (last.isEmpty() ? Stream.of(incident.example().uid()) : last.stream())
                .flatMap(uid -> made.getOrDefault(uid, List.of()).stream())
                .filter(attempt ->
                        !attempt.at().isBefore(earliest) && attempt.at().isBefore(end.plus(TO_BE_RECORDED)))
                .max(Comparator.comparing(Attempt::at));
    }
}
