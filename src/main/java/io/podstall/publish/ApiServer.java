package io.podstall.publish;

import io.podstall.codec.Json;
import io.podstall.model.Assessment;
import io.podstall.model.Attempt;
import io.podstall.model.Finding;
import io.podstall.model.Incident;
import io.podstall.model.Signal;
import io.podstall.model.Times;
import io.podstall.report.JsonReport;
import io.podstall.report.Spans;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the read-only API and the status page. */
public final class ApiServer {
    private record Entry(Finding finding, @Nullable String incident) {
        /** Oldest first. */
        String key() {
            return Times.format(finding.since()) + "/" + finding.kind() + "/"
                    + finding.subject().uid() + "/" + finding.node() + "/" + finding.cause() + "/"
                    + finding.resolvedAt();
        }
    }

    private final Vertx vertx;
    private final Published published;
    private final Gate gate;
    private final Workers workers;
    private final Map<String, Function<HttpServerRequest, Future<Reply>>> routes = new TreeMap<>();

    public ApiServer(Vertx vertx, Published published, Gate gate, SignalStream stream) {
        this.vertx = vertx;
        this.published = published;
        this.gate = gate;
        this.workers = new Workers(vertx, "api", 1);
        routes.put("/api/v1/findings", this::findings);
        routes.put("/api/v1/incidents", this::incidents);
        routes.put("/api/v1/timeline", this::timeline);
        routes.put("/api/v1/actions", this::actions);
        routes.put("/api/v1/signals/nodes", this::nodeSignals);
        routes.put("/api/v1/signals/caches", this::cacheSignals);
        routes.put("/api/v1/stream", stream::join);
    }

    public Future<Address> listen(Address address) {
        return Http.listen(vertx, address, request -> {
            String path = Objects.requireNonNullElse(request.path(), "");
            Function<HttpServerRequest, Future<Reply>> route = routes.get(path);
            if (route == null) {
                return workers.run(() -> StaticFiles.read(path)
                        .orElseGet(() ->
                                Reply.error(404, "not found; there are /, " + String.join(", ", routes.keySet()))));
            }
            return gate.refusalOf(request)
                    .compose(refusal -> refusal.map(Http::now).orElseGet(() -> route.apply(request)));
        });
    }

    private Future<Reply> findings(HttpServerRequest request) {
        Listing listing = new Listing(request, "kind", "cause", "namespace", "node", "name", "incident", "resolved");
        List<Finding> resolved = listing.flag("resolved") ? published.recentlyResolved() : List.of();
        return assess(assessment -> {
            List<Entry> entries = new ArrayList<>();
            for (Incident incident : assessment.incidents()) {
                String id = incident.id();
                incident.findings().forEach(finding -> entries.add(new Entry(finding, id)));
            }
            resolved.forEach(finding -> entries.add(new Entry(finding, null)));
            return listing.page(
                    "findings",
                    entries.stream()
                            .filter(entry ->
                                    admits(listing, entry.finding()) && listing.admits("incident", entry.incident())),
                    Entry::key,
                    entry -> JsonReport.of(entry.finding(), entry.incident()));
        });
    }

    private Future<Reply> incidents(HttpServerRequest request) {
        Listing listing = new Listing(request, "kind", "cause", "namespace", "node", "blame");
        return assess(assessment -> listing.page(
                "incidents",
                assessment.incidents().stream()
                        .filter(incident ->
                                listing.admits("blame", incident.blame().kind()))
                        .filter(incident -> incident.findings().stream().anyMatch(finding -> admits(listing, finding))),
                Incident::id,
                JsonReport::of));
    }

    private Future<Reply> timeline(HttpServerRequest request) {
        List<Finding> resolved = published.recentlyResolved();
        return assess(assessment -> Json.object("spans", Spans.of(assessment.findings(), resolved)));
    }

    /** Newest first. */
    private Future<Reply> actions(HttpServerRequest request) {
        Listing listing = new Listing(request, "action", "outcome", "reason", "namespace", "name", "node");
        List<Attempt> attempts = published.attempts();
        return answer(() -> listing.page(
                "actions",
                attempts.stream()
                        .filter(attempt -> listing.admits(
                                        "action", attempt.verdict().action())
                                && listing.admits("outcome", attempt.verdict().outcome())
                                && listing.admits("reason", attempt.verdict().reason())
                                && listing.admits("namespace", attempt.subject().namespace())
                                && listing.admits("name", attempt.subject().name())
                                && listing.admits("node", attempt.node())),
                attempt -> Long.toString(Long.MAX_VALUE - attempt.number()),
                JsonReport::of));
    }

    private Future<Reply> nodeSignals(HttpServerRequest request) {
        Listing listing = new Listing(request, "name", "health");
        Collection<Signal.OfNode> nodes = published.signals().nodes().values();
        return answer(() -> listing.page(
                "nodes",
                nodes.stream()
                        .filter(node -> listing.admits("name", node.name()) && listing.admits("health", node.health())),
                Signal::name,
                JsonReport::of));
    }

    private Future<Reply> cacheSignals(HttpServerRequest request) {
        Listing listing = new Listing(request, "name", "state");
        Collection<Signal.OfCache> caches = published.signals().caches().values();
        return answer(() -> listing.page(
                "caches",
                caches.stream()
                        .filter(cache ->
                                listing.admits("name", cache.name()) && listing.admits("state", cache.state())),
                Signal::name,
                JsonReport::of));
    }

    private static boolean admits(Listing listing, Finding finding) {
        return listing.admits("kind", finding.kind())
                && listing.admits("cause", finding.cause())
                && listing.admits("namespace", finding.subject().namespace())
                && listing.admits("name", finding.subject().name())
                && listing.admits("node", finding.node());
    }

    private Future<Reply> assess(Function<Assessment, Map<String, @Nullable Object>> content) {
        Supplier<Assessment> latest = published.assessment();
        return answer(() -> {
            Assessment assessment = latest.get();
            Map<String, @Nullable Object> body = content.apply(assessment);
            body.putAll(Json.object(
                    "at", assessment.at(), "pods", assessment.pods(), "notExamined", assessment.notExamined()));
            return body;
        });
    }

    /** Until the cluster has been seen once, an empty list would pass for good news, so the status says otherwise. */
    private Future<Reply> answer(Supplier<Map<String, @Nullable Object>> content) {
        Readiness readiness = published.readiness();
        boolean leads = published.leads();
        return workers.run(() -> {
            Map<String, @Nullable Object> body = content.get();
            body.putAll(Json.object("ready", readiness.isReady(), "blind", readiness.blindness(), "leader", leads));
            return Reply.json(readiness.everReady() ? 200 : 503, body);
        });
    }
}
