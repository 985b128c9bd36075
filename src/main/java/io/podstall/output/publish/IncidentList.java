package io.podstall.output.publish;

import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Incident;
import io.podstall.model.util.Times;
import io.podstall.output.report.JsonReport;
import io.vertx.core.http.HttpServerRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request for open incidents. An incident is listed if one of its findings passes every filter. */
final class IncidentList {
    private static final List<Impact> WORST_FIRST =
            Stream.of(Impact.values()).sorted(Comparator.reverseOrder()).toList();

    /** @param matches the findings that pass */
    private record Entry(Incident incident, String id, boolean lingering, List<Finding> matches) {
        /** Each number has a fixed width, since keys are compared as text. */
        String worstFirst() {
            boolean isInfo = incident.severity() == Cause.Severity.INFO;
            return (isInfo ? "1/" : "0/")
                    + WORST_FIRST.indexOf(incident.impact()) + "/"
                    + (Integer.MAX_VALUE - incident.subjects()) + "/" + Times.format(incident.since()) + "/"
                    + id;
        }

        Object json() {
            return JsonMap.of(lingering ? JsonReport.ofLingering(incident) : JsonReport.of(incident))
                    .with("matches", matches.size())
                    .with("example", matches.get(0).subject());
        }
    }

    private final Listing<Finding> listing;
    private final Search search;
    private final boolean worstFirst;

    IncidentList(HttpServerRequest request) {
        listing = new Listing<>(request, FindingList.SHARED_FILTERS, "blame", "id", "q", "worstFirst");
        search = listing.search();
        worstFirst = listing.flag("worstFirst");
    }

    Map<String, @Nullable Object> page(FindingsView findingsView) {
        Stream<Entry> entries =
                Stream.concat(select(findingsView.incidents(), false), select(findingsView.lingering(), true));
        return listing.page("incidents", entries, worstFirst ? Entry::worstFirst : Entry::id, Entry::json);
    }

    private Stream<Entry> select(List<Incident> incidents, boolean lingering) {
        return incidents.stream()
                .filter(incident -> listing.admits("blame", incident.blame().kind()))
                .map(incident -> entry(incident, lingering))
                .filter(entry -> !entry.matches().isEmpty());
    }

    private Entry entry(Incident incident, boolean lingering) {
        String id = incident.id();
        List<Finding> matches = listing.admits("id", id)
                ? incident.findings().stream()
                        .filter(finding -> listing.admits(finding) && search.matches(finding, id, incident.blame()))
                        .toList()
                : List.of();
        return new Entry(incident, id, lingering, matches);
    }
}
