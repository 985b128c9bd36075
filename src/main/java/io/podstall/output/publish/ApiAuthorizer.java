package io.podstall.output.publish;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.podstall.model.objects.Access;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.auth.User;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import io.vertx.ext.web.handler.SimpleAuthenticationHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides who may read the API. */
public final class ApiAuthorizer {
    private static final Logger LOG = LoggerFactory.getLogger(ApiAuthorizer.class);
    private static final Pattern LOCAL_HOST = Pattern.compile("(?i)(.+\\.)?localhost\\.?|[\\d.]+|\\[[0-9a-f:.]+]");
    private static final String BEARER = "Bearer ";
    private static final Duration REMEMBER = Duration.ofSeconds(30);

    /** Asks the cluster, and so blocks. */
    public interface Reviewer {
        Access review(String token) throws IOException;
    }

    /** Passes a request on, or fails it with an {@link HttpException}. */
    final Handler<RoutingContext> handler;

    private ApiAuthorizer(Handler<RoutingContext> handler) {
        this.handler = handler;
    }

    public static ApiAuthorizer open() {
        return new ApiAuthorizer(RoutingContext::next);
    }

    /** A web page can point its own host name at 127.0.0.1, so only local names are answered. */
    public static ApiAuthorizer loopback() {
        return new ApiAuthorizer(routing -> {
            HostAndPort authority = routing.request().authority();
            if (authority != null && !LOCAL_HOST.matcher(authority.host()).matches()) {
                throw new HttpException(421, "on loopback, the Host header must be localhost or an IP address");
            }
            routing.next();
        });
    }

    public static ApiAuthorizer byToken(Vertx vertx, Reviewer reviewer) {
        Workers reviews = new Workers(vertx, "reviews", 2);
        Cache<String, Access> answers = Caffeine.newBuilder()
                .maximumSize(1000)
                .expireAfterWrite(REMEMBER)
                .executor(Runnable::run)
                .build();
        return new ApiAuthorizer(SimpleAuthenticationHandler.create().authenticate(routing -> {
            String header = Objects.requireNonNullElse(routing.request().getHeader("Authorization"), "");
            String token = header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                    ? header.substring(BEARER.length()).strip()
                    : "";
            String key = DigestUtils.sha256Hex(token);
            Access known = token.isEmpty() ? Access.UNAUTHENTICATED : answers.getIfPresent(key);
            Future<Access> access = known != null
                    ? Future.succeededFuture(known)
                    : reviews.run(() -> reviewer.review(token)).onSuccess(answer -> answers.put(key, answer));
            return access.compose(ApiAuthorizer::user, e -> Future.failedFuture(reviewFailed(e)));
        }));
    }

    private static Future<User> user(Access access) {
        return switch (access) {
            case ALLOWED -> Future.succeededFuture(User.fromName("reader"));
            case UNAUTHENTICATED ->
                Future.failedFuture(new HttpException(401, "a bearer token that the cluster accepts is required"));
            case FORBIDDEN ->
                Future.failedFuture(
                        new HttpException(403, "no permission to list findings in the API group podstall.io"));
        };
    }

    /** The authentication handler would take any other exception for a bad token. */
    private static HttpException reviewFailed(Throwable e) {
        if (!(e instanceof IOException)) {
            return new HttpException(500, e);
        }
        LOG.warn("cannot check a caller's token: {}", e.getMessage());
        return new HttpException(503, "the token cannot be checked now; podstall's log says why");
    }
}
