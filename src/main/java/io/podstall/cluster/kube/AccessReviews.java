package io.podstall.cluster.kube;

import io.kubernetes.client.openapi.models.V1ResourceAttributes;
import io.kubernetes.client.openapi.models.V1SubjectAccessReview;
import io.kubernetes.client.openapi.models.V1SubjectAccessReviewSpec;
import io.kubernetes.client.openapi.models.V1TokenReview;
import io.kubernetes.client.openapi.models.V1TokenReviewSpec;
import io.kubernetes.client.openapi.models.V1UserInfo;
import io.podstall.codec.Json;
import io.podstall.codec.Tree;
import io.podstall.model.objects.Access;
import io.podstall.model.objects.ResourceKind;
import java.util.Optional;

/**
 * Asks the cluster who a token belongs to, and whether they may list findings. The permission is on a resource, since
 * every authenticated user may get the non-resource URLs under /api.
 */
public record AccessReviews(Api api) {
    private static final Target TOKENS = new Target("authentication.k8s.io/v1", "tokenreviews", "", "");
    private static final Target SUBJECTS = new Target("authorization.k8s.io/v1", "subjectaccessreviews", "", "");

    private static final Target SELF = new Target("authentication.k8s.io/v1", "selfsubjectreviews", "", "");

    /** Who the server takes this connection's user for. Empty before Kubernetes 1.28, which cannot say. */
    public Optional<String> self() throws KubeException {
        try {
            Tree answer = api.create(SELF, Json.object("apiVersion", SELF.apiVersion(), "kind", "SelfSubjectReview"));
            return Optional.of(answer.text("status", "userInfo", "username"));
        } catch (KubeException e) {
            if (e.absence().isEmpty()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** For this connection's own user. */
    public boolean mayListEverywhere(ResourceKind kind) throws KubeException {
        Target reviews = new Target(SUBJECTS.apiVersion(), "selfsubjectaccessreviews", "", "");
        Object spec = Json.object("resourceAttributes", Json.object("verb", "list", "resource", kind.plural()));
        return api.create(
                        reviews,
                        Json.object(
                                "apiVersion", reviews.apiVersion(), "kind", "SelfSubjectAccessReview", "spec", spec))
                .isTrue("status", "allowed");
    }

    public Access review(String token) throws KubeException {
        var tokenReview = new V1TokenReview().apiVersion(TOKENS.apiVersion()).kind("TokenReview");
        Tree identity = api.create(TOKENS, Models.write(tokenReview.spec(new V1TokenReviewSpec().token(token))));
        if (!identity.isTrue("status", "authenticated")) {
            return Access.UNAUTHENTICATED;
        }
        V1UserInfo user = Models.read(identity.get("status", "user"), V1UserInfo.class);
        var findings = new V1ResourceAttributes().group("podstall.io").resource("findings");
        var spec = new V1SubjectAccessReviewSpec()
                .user(user.getUsername())
                .uid(user.getUid())
                .groups(user.getGroups())
                .extra(user.getExtra())
                .resourceAttributes(findings.verb("list"));
        var accessReview =
                new V1SubjectAccessReview().apiVersion(SUBJECTS.apiVersion()).kind("SubjectAccessReview");
        Tree decision = api.create(SUBJECTS, Models.write(accessReview.spec(spec)));
        return decision.isTrue("status", "allowed") ? Access.ALLOWED : Access.FORBIDDEN;
    }
}
