package io.podstall.output.publish;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Signal;
import io.podstall.output.publish.Listing.Filter;
import io.podstall.output.report.JsonReport;
import io.podstall.output.report.Spans;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves the read-only API and the status page. */
public final class ApiServer {
    private final Vertx vertx;
    private final Published published;
    private final ApiAuthorizer authorizer;
    private final Workers workers;
    private final Map<String, HttpVerticle.Endpoint> endpoints = new TreeMap<>();
    private boolean hasCluster = true;

    public ApiServer(Vertx vertx, Published published, ApiAuthorizer authorizer, SignalStream stream) {
        this.vertx = vertx;
        this.published = published;
        this.authorizer = authorizer;
        this.workers = new Workers(vertx, "api", 1);
        endpoints.put("/api/v1/summary", this::summary);
        endpoints.put("/api/v1/findings", request -> assess(new FindingList(request, published)::page));
        endpoints.put("/api/v1/incidents", request -> assess(new IncidentList(request)::page));
        endpoints.put("/api/v1/history", request -> answer(new HistoryList(request, published)::page));
        endpoints.put("/api/v1/timeline", this::timeline);
        endpoints.put("/api/v1/actions", request -> answer(new ActionList(request, published)::page));
        endpoints.put("/api/v1/signals/nodes", signals("nodes", Signal.All::nodes, "health", Signal.OfNode::health));
        endpoints.put("/api/v1/signals/caches", signals("caches", Signal.All::caches, "state", Signal.OfCache::state));
        endpoints.put("/api/v1/stream", stream::join);
    }

    /** Without a cluster, as in the demo, nobody leads, and so this is no standby. Call it before serving. */
    public ApiServer withCluster(boolean present) {
        hasCluster = present;
        return this;
    }

    /** Serves as a verticle of its own. That shares state with the caller, so Vert.x must have just one event loop. */
    public Future<Address> deploy(Address address, @Nullable TlsFiles tls) {
        return verticle(address).securedBy(tls).deploy();
    }

    private HttpVerticle verticle(Address address) {
        Reply notFound = Reply.error(404, "not found; there are /, " + String.join(", ", endpoints.keySet()));
        // On the same thread, but counted apart: a page whose script is turned away cannot even say so.
        Workers files = new Workers(vertx, "api", 1);
        HttpVerticle server = new HttpVerticle(vertx, address, request -> {
            String path = Objects.requireNonNullElse(request.path(), "");
            String accept = Objects.requireNonNullElse(request.getHeader("Accept"), "");
            return files.run(() -> StaticFiles.read(path, accept).orElse(notFound));
        });
        endpoints.forEach((path, endpoint) -> server.serve(path, authorizer.handler, endpoint));
        return server;
    }

    private Future<Reply> summary(HttpServerRequest request) {
        Signal.All signals = published.signals();
        boolean standby = hasCluster && !published.leads();
        return assess(
                findingsView -> JsonMap.of(Summary.of(findingsView, signals)).with("standby", standby));
    }

    private Future<Reply> timeline(HttpServerRequest request) {
        List<Finding> resolved = published.recentlyResolved();
        return assess(findingsView -> Json.object("spans", Spans.of(findingsView.findings(), resolved)));
    }

    private <T extends Signal> HttpVerticle.Endpoint signals(
            String field,
            Function<Signal.All, Map<String, T>> byName,
            String filter,
            Function<T, @Nullable Object> value) {
        List<Filter<T>> filters = List.of(new Filter<>("name", Signal::name), new Filter<>(filter, value));
        return request -> {
            Listing<T> listing = new Listing<>(request, filters);
            Stream<T> signals = byName.apply(published.signals()).values().stream();
            return answer(() -> listing.page(field, signals.filter(listing::admits), Signal::name, JsonReport::of));
        };
    }

    private Future<Reply> assess(Function<FindingsView, Map<String, @Nullable Object>> content) {
        Supplier<FindingsView> latest = published.findingsView();
        return answer(() -> {
            FindingsView findingsView = latest.get();
            Map<String, @Nullable Object> body = content.apply(findingsView);
            body.putAll(Json.object(
                    "at", findingsView.at(), "pods", findingsView.pods(), "notExamined", findingsView.notExamined()));
            return body;
        });
    }

    /** Until the cluster has been seen once, an empty list would pass for good news, so the status says otherwise. */
    private Future<Reply> answer(Supplier<Map<String, @Nullable Object>> content) {
        Readiness readiness = published.readiness();
        boolean leads = published.leads();
        return workers.run(() -> {
            Map<String, @Nullable Object> body = content.get();
            body.putAll(Json.object("ready", readiness.isReady(), "blind", readiness.notSynced(), "leader", leads));
            return Reply.json(readiness.everReady() ? 200 : 503, body);
        });
    }
}
