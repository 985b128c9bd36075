package io.podstall.core.explain;

import io.podstall.model.objects.ResourceKind;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Picks the {@link PastedFields} out of one object's describe output. A list goes on over the lines below its key. */
final class FieldCollector {
    private static final Set<String> OF_PENDING_PODS = Set.of("Node-Selectors", "Tolerations", "ClaimName", "Requests");
    private static final Set<String> OF_CLAIMS = Set.of("StorageClass", "Volume");
    private static final Set<String> OF_THE_CLUSTER = Set.of(
            "Labels",
            "Taints",
            "Allocatable",
            "StorageClass",
            "Claim",
            "Access Modes",
            "VolumeMode",
            "Capacity",
            "Provisioner");
    private static final Set<String> LISTS = Set.of("Node-Selectors", "Tolerations", "Labels", "Taints");
    private static final Set<String> AMOUNTS = Set.of("Requests", "Allocatable");
    private static final Pattern ALLOCATED = Pattern.compile("([a-z][\\w./-]*+)\\s++(\\d[\\w.]*+)\\s.*");

    private final PastedObject object;
    private final Predicate<String> hasRoomFor;
    private String section = "";

    FieldCollector(PastedObject object, Predicate<String> hasRoomFor) {
        this.object = object;
        this.hasRoomFor = hasRoomFor;
    }

    void field(String key, String value, boolean ofInitContainer) {
        if (AMOUNTS.contains(section) && Character.isLowerCase(key.charAt(0))) {
            keep(section, key + "=" + value);
            return;
        }
        section = isWanted(key) && !(ofInitContainer && AMOUNTS.contains(key)) ? key : "";
        if (!section.isEmpty()) {
            keep(key, value);
        }
    }

    void line(String text) {
        Matcher allocated = ALLOCATED.matcher(text);
        if (text.startsWith(PastedFields.ALLOCATED)) {
            section = PastedFields.ALLOCATED;
        } else if (section.equals(PastedFields.ALLOCATED) && allocated.matches()) {
            keep(section, allocated.group(1) + "=" + allocated.group(2));
        } else if (LISTS.contains(section)) {
            keep(section, text);
        }
    }

    private boolean isWanted(String key) {
        if (object.subject.namespace().isEmpty() && !object.is(ResourceKind.POD)) {
            return OF_THE_CLUSTER.contains(key);
        }
        return OF_CLAIMS.contains(key)
                || (OF_PENDING_PODS.contains(key) && object.node().isEmpty() && object.is(ResourceKind.POD));
    }

    private void keep(String key, String value) {
        if (hasRoomFor.test(value)) {
            object.fields.add(key, value);
        }
    }
}
