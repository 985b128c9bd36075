package io.podstall.output.publish;

import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.objects.Subject;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import io.podstall.output.publish.Listing.Filter;
import io.podstall.output.report.JsonReport;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request for findings, oldest first. */
final class FindingList {
    /** Those that incidents have too. */
    static final List<Filter<Finding>> SHARED_FILTERS = List.of(
            new Filter<>("kind", Finding::kind),
            new Filter<>("cause", Finding::cause),
            new Filter<>("namespace", finding -> finding.namespace()),
            new Filter<>("node", Finding::node),
            new Filter<>("cache", FindingList::cache));

    private static final List<Filter<Finding>> FILTERS = Stream.concat(
                    SHARED_FILTERS.stream(), Stream.of(new Filter<Finding>("name", FindingList::names)))
            .toList();

    private record Entry(Finding finding, @Nullable String incident) {
        String key() {
            return Times.format(finding.since()) + "/" + finding.kind() + "/"
                    + finding.subject().uid() + "/" + finding.node() + "/" + finding.cause() + "/"
                    + finding.resolvedAt();
        }

        Object json() {
            return JsonMap.of(JsonReport.of(finding, incident)).with("commands", Commands.of(finding));
        }
    }

    private final Listing<Finding> listing;
    private final Search search;
    private final List<Finding> resolved;

    FindingList(HttpServerRequest request, Published published) {
        listing = new Listing<>(request, FILTERS, "incident", "resolved", "q");
        search = listing.search();
        resolved = listing.flag("resolved") ? published.recentlyResolved() : List.of();
    }

    Map<String, @Nullable Object> page(FindingsView findingsView) {
        Stream<Entry> open = findingsView.incidents().stream()
                .flatMap(incident -> select(incident.findings(), incident.id(), incident.blame()));
        return listing.page("findings", Stream.concat(open, select(resolved, null, null)), Entry::key, Entry::json);
    }

    private Stream<Entry> select(List<Finding> findings, @Nullable String incident, @Nullable Blame blame) {
        return listing.admits("incident", incident)
                ? findings.stream()
                        .filter(finding -> listing.admits(finding) && search.matches(finding, incident, blame))
                        .map(finding -> new Entry(finding, incident))
                : Stream.empty();
    }

    /** Its subject's, and those of the pods behind it. */
    private static List<String> names(Finding finding) {
        return Stream.concat(Stream.of(finding.subject()), finding.members().stream())
                .map(Subject::name)
                .toList();
    }

    /** The ImageCache that it is about, or that its pod works for. */
    private static @Nullable String cache(Finding finding) {
        Workload workload = finding.suspects().workload();
        return workload == null || workload.imageCache() == null
                ? null
                : workload.namespace() + "/" + workload.imageCache();
    }
}
