package io.podstall.model.objects;

/** The cluster's answer on a caller of podstall's API. */
public enum Access {
    ALLOWED,
    UNAUTHENTICATED,
    FORBIDDEN
}
