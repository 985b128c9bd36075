package io.podstall.features.volumes;

import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.HeldBy;
import io.podstall.model.findings.Holder;
import io.podstall.model.findings.HolderSearch;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Names;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Says what keeps a pod's directory from being removed, and what to do about it. */
public record RemainsEvidence(NodeReport.Remains remains) {
    private static final String USUAL_ROOT = "/var/lib/kubelet";
    private static final Pattern BELOW_A_VOLUME = Pattern.compile("/volumes/[^/]+~[^/]+/[^/]+/(?!mount$).");

    /** The image runs as a user that no profile of kubectl's changes. */
    private static final String DEBUG =
            "kubectl debug node/{node} --attach --profile=sysadmin --image=\"$PODSTALL_IMAGE\""
                    + " --custom=<(echo '{\"securityContext\":{\"runAsUser\":0}}') -- /usr/local/bin/podstall agent --once --find-holders"
                    + " --node {node} --pod {uid} --host-root /host --kubelet-root {argument}";

    /** For a pod on whose node no agent has looked. */
    public static final NextCommand FIND_HOLDERS = new NextCommand(DEBUG, USUAL_ROOT);

    public List<Evidence> evidence() {
        List<Evidence> lines = new ArrayList<>();
        for (String mount : remains.mounts()) {
            lines.add(Evidence.seen("still mounted: " + mount
                    + (isNested(mount) ? ", which lies below a volume, where the kubelet unmounts nothing" : "")));
        }
        remains.paths().stream()
                .filter(path -> !remains.immutable().contains(path))
                .forEach(path -> lines.add(Evidence.seen("still on disk: " + path)));
        remains.immutable()
                .forEach(path -> lines.add(Evidence.seen("immutable, so that nothing can remove it: " + path)));
        holders().forEach(holder -> lines.add(Evidence.seen(describe(holder))));
        HolderSearch search = remains.search();
        if (search == null) {
            return lines;
        }
        if (search.omitted() > 0) {
            lines.add(Evidence.seen("its holders include " + search.omitted() + " more than are listed"));
        }
        if (!search.problem().isEmpty()) {
            lines.add(Evidence.seen("the search for what holds it is incomplete: " + search.problem()));
        } else if (isUnheld()) {
            lines.add(Evidence.seen("no process on the node has a file or its directory in it"));
        }
        return lines;
    }

    public Map<String, String> details() {
        Map<String, String> details = new TreeMap<>(Map.of("directory", remains.directory()));
        remains.mounts().stream().findFirst().ifPresent(mount -> details.put("mount", mount));
        remains.immutable().stream().findFirst().ifPresent(path -> details.put("immutable", path));
        holders().stream().findFirst().ifPresent(holder -> {
            details.put("holderPid", Integer.toString(holder.pid()));
            details.put("holderCommand", holder.command());
            details.put("holderHow", holder.how().toString());
            details.put("holderPod", podOf(holder.owner()));
            details.put("holderUnit", holder.owner().unit());
        });
        details.values().removeIf(String::isEmpty);
        return details;
    }

    public String advice() {
        if (!remains.immutable().isEmpty()) {
            return "Find out who made it immutable, and why. On the node, `chattr -i "
                    + Text.shellWord(remains.immutable().get(0)) + "` lifts that.";
        }
        if (remains.mounts().isEmpty()) {
            String path = Text.shellWord(remains.paths().stream().findFirst().orElse(remains.directory()));
            return "On the node, `lsattr -d " + path + "` and `fuser -v " + path + "` show why it cannot be removed.";
        }
        if (!culprits().isEmpty()) {
            return release(culprits().get(0));
        }
        String mount = Text.shellWord(remains.mounts().get(0));
        if (!isUnheld()) {
            return "On the node, `findmnt -R " + mount + "` and `fuser -vmM " + mount + "` show what holds it.";
        }
        return isNested(remains.mounts().get(0))
                ? "Find out who mounted it, with `findmnt " + mount
                        + "` on the node, and unmount it if nobody needs it."
                : "Look at the volume's driver, and for what holds a mount unseen: a Unix socket (`ss -xp`), a call that hangs on a dead server, a loop device, swap or an NFS export.";
    }

    /** What shows more: the search itself if none was made, and otherwise the holder or the kubelet's log. */
    NextCommand nextCommand() {
        if (remains.mounts().isEmpty()) {
            return NextCommand.KUBELET_LOG;
        }
        if (culprits().isEmpty()) {
            return isUnheld()
                    ? NextCommand.KUBELET_LOG
                    : new NextCommand(DEBUG, remains.directory().replaceFirst("/pods/[^/]+$", ""));
        }
        Holder.Owner owner = culprits().get(0).owner();
        return Names.isNamespace(owner.namespace()) && !owner.podUid().equals(remains.uid())
                ? new NextCommand("kubectl -n " + owner.namespace() + " describe pod {argument}", owner.pod())
                : new NextCommand(
                        "ps -o pid,user,lstart,comm -p {argument}  # on {node}",
                        Integer.toString(culprits().get(0).pid()));
    }

    /** The other workload that alone blocks the unmount, if there is one. */
    Optional<HeldBy> heldBy() {
        List<HeldBy> all = holders().stream()
                .filter(Holder::blocksUnmount)
                .map(Holder::owner)
                .map(owner -> owner.podUid().equals(remains.uid())
                        ? new HeldBy("", "")
                        : new HeldBy(owner.namespace(), owner.workload()))
                .distinct()
                .toList();
        return all.size() == 1 && !all.get(0).workload().isEmpty() ? Optional.of(all.get(0)) : Optional.empty();
    }

    private List<Holder> holders() {
        return remains.search() == null ? List.of() : remains.search().holders();
    }

    /** A copy stops no unmount on a recent kernel, so it is the culprit only where nothing else is. */
    private List<Holder> culprits() {
        List<Holder> blocking = holders().stream().filter(Holder::blocksUnmount).toList();
        return blocking.isEmpty() && remains.mounts().stream().noneMatch(RemainsEvidence::isNested)
                ? holders()
                : blocking;
    }

    private boolean isUnheld() {
        HolderSearch search = remains.search();
        return search != null
                && search.problem().isEmpty()
                && search.omitted() == 0
                && search.holders().isEmpty();
    }

    private static boolean isNested(String mount) {
        return BELOW_A_VOLUME.matcher(mount).find();
    }

    private String describe(Holder holder) {
        String where = remains.mounts().equals(List.of(holder.mount())) ? "it" : holder.mount();
        return name(holder)
                + switch (holder.how()) {
                    case OPEN_FILE -> " has a file open in " + where;
                    case WORKING_DIRECTORY -> " has its working directory in " + where;
                    case MAPPED_FILE -> " runs or maps a file in " + where;
                    case MOUNT_COPY ->
                        " has a copy of " + where + " in its own mount namespace, which keeps the file system in use";
                };
    }

    private static String name(Holder holder) {
        Holder.Owner owner = holder.owner();
        String process = holder.command() + " (PID " + holder.pid();
        if (owner.podUid().isEmpty()) {
            return process + (owner.unit().isEmpty() ? ", on the host)" : ", unit " + owner.unit() + ")");
        }
        return process + ", pod " + podOf(owner)
                + (owner.container().isEmpty() ? "" : ", container " + owner.container()) + ")";
    }

    private static String podOf(Holder.Owner owner) {
        if (owner.pod().isEmpty()) {
            return owner.podUid();
        }
        return owner.namespace().isEmpty() ? owner.pod() : owner.namespace() + "/" + owner.pod();
    }

    private String release(Holder holder) {
        Holder.Owner owner = holder.owner();
        String step;
        if (owner.podUid().equals(remains.uid())) {
            step = "The pod's own container still runs: find out why the runtime has not stopped it.";
        } else if (!holder.blocksUnmount()) {
            step =
                    "A copy blocks the kubelet only on old kernels, but can keep a disk from being detached. Let mounts propagate to it, as with mountPropagation: HostToContainer, and restart it.";
        } else if (!owner.podUid().isEmpty()) {
            step = "Restart that pod, and have it close the files of pods that have stopped.";
        } else if (owner.unit().endsWith(".service")) {
            step = "See `systemctl status " + Text.shellWord(owner.unit())
                    + "` on the node, and restart the unit if that is safe.";
        } else {
            step = "Find out whose it is, and let it finish or stop it.";
        }
        return name(holder) + " holds it. " + step;
    }
}
