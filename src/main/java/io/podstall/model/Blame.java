package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** Whose fault an incident is. */
public record Blame(Kind kind, String name) {
    @API(status = INTERNAL)
    public static final Blame CLUSTER = new Blame(Kind.CLUSTER, "cluster");

    public enum Kind {
        NODE,
        IMAGE,
        WORKLOAD,
        CACHE,
        /** Named as label=value. */
        NODE_GROUP,
        REGISTRY,
        STORAGE_DRIVER,
        CLUSTER;

        private final String label = Text.camelCase(this);

        /** It is shared by many nodes or workloads. */
        @API(status = INTERNAL)
        public boolean isWide() {
            return this == NODE_GROUP || this == REGISTRY || this == STORAGE_DRIVER || this == CLUSTER;
        }

        /** Those who own the workloads can fix it. The others are the platform's. */
        @API(status = INTERNAL)
        public boolean isOfATeam() {
            return this == WORKLOAD || this == IMAGE;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    /** The cluster is widest. What many share comes next, and then a single node, cache, image or workload. */
    public boolean isNarrowerThan(Blame other) {
        return other.kind == Kind.CLUSTER ? kind != Kind.CLUSTER : other.kind.isWide() && !kind.isWide();
    }
}
