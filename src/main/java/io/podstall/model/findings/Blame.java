package io.podstall.model.findings;

import io.podstall.model.util.Text;

/** Whose fault an incident is. */
public record Blame(Kind kind, String name) {
    public static final Blame CLUSTER = new Blame(Kind.CLUSTER, "cluster");

    public enum Kind {
        NODE,
        IMAGE,
        WORKLOAD,
        CACHE,
        NAMESPACE,
        /** Named as label=value. */
        NODE_GROUP,
        REGISTRY,
        STORAGE_DRIVER,
        CLUSTER;

        private final String label = Text.camelCase(this);

        /** It is shared by many nodes or workloads. */
        public boolean isWide() {
            return this == NODE_GROUP || this == REGISTRY || this == STORAGE_DRIVER || this == CLUSTER;
        }

        /** Those who own the workloads can fix it. The others are the platform's. */
        public boolean isOfATeam() {
            return this == WORKLOAD || this == IMAGE || this == NAMESPACE;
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
