package io.podstall.app.repair;

import io.podstall.cluster.executor.ApiWriter;
import io.podstall.cluster.kube.Api;
import io.podstall.cluster.kube.KubeException;
import io.podstall.cluster.kube.Query;
import io.podstall.core.repair.Write;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Resource;
import io.podstall.model.objects.ResourceKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Removes podstall's taint and condition from every node, for when no service is left that may. */
public record NodeClearing(Api api, Set<Mark> marks, Consumer<String> onRemoved) {
    private static final int ATTEMPTS = 5;

    public enum Mark {
        /** First, since it is the one that can cost a machine. */
        CONDITION,
        TAINT;

        Optional<Write> removalFrom(Node node) {
            return switch (this) {
                case CONDITION ->
                    Optional.ofNullable(node.marks().condition()).map(any -> Write.SetCondition.removing(node));
                case TAINT -> Optional.ofNullable(node.marks().taint()).map(any -> new Write.SetTaint(node, null));
            };
        }

        String title() {
            return this == CONDITION ? "the condition " + Names.UNFIT_CONDITION : "the taint " + Names.UNFIT_TAINT;
        }
    }

    /** Returns the failures. One does not keep the other nodes from being cleared. */
    public List<KubeException> run() throws KubeException {
        List<KubeException> failures = new ArrayList<>();
        for (Resource node : api.list(Query.of(ResourceKind.NODE, null))) {
            for (Mark mark : EnumSet.copyOf(marks)) {
                try {
                    remove(mark, (Node) node, ATTEMPTS);
                } catch (KubeException e) {
                    failures.add(e);
                }
            }
        }
        return failures;
    }

    private void remove(Mark mark, Node node, int attemptsLeft) throws KubeException {
        Optional<Write> removal = mark.removalFrom(node);
        if (removal.isEmpty()) {
            return;
        }
        try {
            new ApiWriter(api).write(removal.get());
            onRemoved.accept("Removed " + mark.title() + " from node " + node.name());
        } catch (KubeException e) {
            if (e.reason() != RefusalReason.CHANGED || attemptsLeft == 1) {
                throw e;
            }
            Optional<Resource> changed = api.read(ResourceKind.NODE, "", node.name());
            if (changed.isPresent()) {
                remove(mark, (Node) changed.get(), attemptsLeft - 1);
            }
        }
    }
}
