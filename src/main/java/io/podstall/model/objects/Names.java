package io.podstall.model.objects;

/** The labels and annotations that podstall reads or writes. */
public final class Names {
    /** Set to "false" on an object or its namespace, it forbids every repair. */
    public static final String REMEDIATE = "podstall.io/remediate";

    /** Set to "true" or a list of kinds on a pod or a namespace, it leaves out those findings and their repairs. */
    public static final String IGNORE = "podstall.io/ignore";

    /** Set to "true" on the ledger, it stops every repair. */
    public static final String PAUSED = "podstall.io/paused";

    public static final String CACHE_READY = "podstall.io/cache-ready";
    /** The key of the taint that keeps new pods off an unfit node. */
    public static final String UNFIT_TAINT = "podstall.io/unfit";

    /** The condition that asks others to replace a node. */
    public static final String UNFIT_CONDITION = "PodstallUnfit";

    public static final String HOSTNAME = "kubernetes.io/hostname";
    public static final String REFRESH_CACHE = "kubefledged.io/refresh-imagecache";
    public static final String PURGE_CACHE = "kubefledged.io/purge-imagecache";

    /** Stands in for the purge annotation between its removal and its return, so that a failure there loses no purge. */
    public static final String PURGE_PENDING = "podstall.io/purge-pending";

    /** The component that podstall's own Events name. */
    public static final String REPORTER = "podstall";

    private Names() {}

    public static boolean isNamespace(String name) {
        return name.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?");
    }

    /** Whether a pod or a node could be named so. */
    public static boolean isObject(String name) {
        return name.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?");
    }
}
