package io.podstall.model.findings;

import io.podstall.model.util.Text;

/** A process that keeps a mount in use. Its command line and environment hold secrets, and are never read. */
public record Holder(int pid, String command, Way how, String mount, Owner owner) {
    /** From the surest. */
    public enum Way {
        OPEN_FILE,
        WORKING_DIRECTORY,
        MAPPED_FILE,
        /** Its mount namespace has a copy that unmounting does not reach. That keeps the file system alive, but blocks only old kernels. */
        MOUNT_COPY;

        private final String label = Text.camelCase(this);

        @Override
        public String toString() {
            return label;
        }
    }

    /** The pod or the systemd unit that it belongs to. What is not known is empty. */
    public record Owner(
            String podUid,
            String namespace,
            String pod,
            String container,
            String workloadKind,
            String workload,
            String unit) {
        public static Owner ofPod(String uid, String pod, String container) {
            return new Owner(uid, "", pod, container, "", "", "");
        }

        public static Owner ofUnit(String unit) {
            return new Owner("", "", "", "", "", "", unit);
        }
    }

    public boolean blocksUnmount() {
        return how != Way.MOUNT_COPY;
    }
}
