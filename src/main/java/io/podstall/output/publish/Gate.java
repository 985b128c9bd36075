package io.podstall.output.publish;

import io.podstall.model.objects.Access;
import io.vertx.core.Vertx;
import java.io.IOException;

/** @deprecated The released name of {@link ApiAuthorizer}. */
@Deprecated
public final class Gate {
    public interface Reviewer {
        Access review(String token) throws IOException;
    }

    final ApiAuthorizer authorizer;

    private Gate(ApiAuthorizer authorizer) {
        this.authorizer = authorizer;
    }

    public static Gate open() {
        return new Gate(ApiAuthorizer.open());
    }

    public static Gate loopback() {
        return new Gate(ApiAuthorizer.loopback());
    }

    public static Gate byToken(Vertx vertx, Reviewer reviewer) {
        return new Gate(ApiAuthorizer.byToken(vertx, reviewer::review));
    }
}
