package io.podstall.app.agent;

import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.findings.NodeReport;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A look at one pod's directory that needs no cluster, as from a debugging pod, which has no permissions. */
public final class PodInspection {
    private PodInspection() {}

    /**
     * Empty if the pod has no directory. Removes nothing.
     *
     * @param hostRoot where the node's own root is mounted; paths are given as they are on the node
     */
    public static Optional<NodeReport.Remains> of(KubeletRoot root, String uid, boolean findHolders, Path hostRoot)
            throws IOException {
        Mounts mounts = root.mounts();
        Optional<Contents> contents = root.examine(uid, mounts);
        if (contents.isEmpty()) {
            return Optional.empty();
        }
        NodeReport.Remains found = root.remains(uid, contents.get());
        String prefix = hostRoot.toRealPath().toString();
        UnaryOperator<String> onNode = path -> path.startsWith(prefix + "/") ? path.substring(prefix.length()) : path;
        UnaryOperator<Holder.Owner> naming = owner -> owner.podUid().isEmpty()
                ? owner
                : Holder.Owner.ofPod(owner.podUid(), root.hostnameOf(owner.podUid(), mounts), owner.container());
        HolderSearch search = findHolders
                ? new HolderFinder()
                        .find(List.of(uid), mounts, naming, Instant.now())
                        .get(uid)
                : null;
        return Optional.of(new NodeReport.Remains(
                uid,
                onNode.apply(found.directory()),
                found.mounts().stream().map(onNode).toList(),
                found.paths().stream().map(onNode).toList(),
                found.immutable().stream().map(onNode).toList(),
                search == null ? null : withPaths(search, onNode)));
    }

    private static HolderSearch withPaths(HolderSearch search, UnaryOperator<String> onNode) {
        List<Holder> holders = search.holders().stream()
                .map(one -> new Holder(one.pid(), one.command(), one.how(), onNode.apply(one.mount()), one.owner()))
                .toList();
        return new HolderSearch(holders, search.omitted(), search.problem());
    }
}
