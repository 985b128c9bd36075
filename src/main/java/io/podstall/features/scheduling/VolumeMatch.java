package io.podstall.features.scheduling;

import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Quantities;
import io.podstall.model.util.Text;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compares a claim with the volumes that were made by hand, as the binder does. */
record VolumeMatch(Subject claim, Claim.Request request) {
    private static final String READ_ONLY = "ReadOnlyMany";

    /** Where two volumes miss by as little, the earlier miss here is named: a volume that is free is the likelier to have been meant. */
    private enum Miss {
        CAPACITY,
        ACCESS_MODE,
        SELECTOR,
        VOLUME_MODE,
        STORAGE_CLASS,
        TAKEN
    }

    private record Candidate(Volume volume, List<Miss> misses) {}

    /** Empty unless the nearest volume misses in one way alone. */
    Optional<Subcause> whyNoneFits(Collection<Volume> volumes) {
        boolean classHasVolumes = !request.storageClass().isEmpty()
                && volumes.stream().anyMatch(volume -> !misses(volume, Miss.STORAGE_CLASS));
        return volumes.stream()
                .filter(volume -> request.volume().isEmpty()
                        ? !classHasVolumes || !misses(volume, Miss.STORAGE_CLASS)
                        : request.volume().equals(volume.name()))
                .map(volume -> new Candidate(
                        volume,
                        Stream.of(Miss.values())
                                .filter(miss -> misses(volume, miss))
                                .toList()))
                .min(Comparator.comparingInt((Candidate one) -> one.misses().size())
                        .thenComparing(one -> one.misses().stream().findFirst().orElse(Miss.TAKEN))
                        .thenComparing(one -> -one.volume().bytes())
                        .thenComparing(one -> one.volume().name()))
                .filter(nearest -> nearest.misses().size() == 1)
                .flatMap(nearest -> subcause(nearest.volume(), nearest.misses().get(0)));
    }

    private boolean misses(Volume volume, Miss miss) {
        return switch (miss) {
            case CAPACITY -> volume.bytes() < request.bytes();
            // Next to no claim that is not shown asks only to read.
            case ACCESS_MODE ->
                request.accessModes().isEmpty()
                        ? volume.accessModes().equals(List.of(READ_ONLY))
                        : !volume.accessModes().containsAll(request.accessModes());
            case SELECTOR -> !request.selector().stream().allMatch(one -> one.isMetBy(volume.labels()));
            case VOLUME_MODE -> volume.block() != request.block();
            case STORAGE_CLASS -> !volume.storageClass().equals(request.storageClass());
            case TAKEN ->
                volume.released()
                        || !(volume.claim().isEmpty() || volume.claim().equals(claim.qualifiedName()));
        };
    }

    private Optional<Subcause> subcause(Volume volume, Miss miss) {
        String asks = ("Claim " + claim.name()).strip() + " asks for ";
        String has = "; volume " + volume.name() + " has ";
        return Optional.ofNullable(
                switch (miss) {
                    case CAPACITY ->
                        new Subcause(
                                "Capacity",
                                asks + Quantities.formatBytes(request.bytes()) + has
                                        + Quantities.formatBytes(volume.bytes())
                                        + ". Add a larger volume, or make the claim again and ask for less.");
                    case ACCESS_MODE ->
                        new Subcause(
                                "AccessMode",
                                asks + listed(request.accessModes(), "a mode that describe does not show") + has
                                        + "only " + listed(volume.accessModes(), "none")
                                        + ". Give the two the same access mode.");
                    case SELECTOR ->
                        new Subcause(
                                "Selector",
                                asks + "the labels " + listed(request.selector(), "") + has
                                        + listed(new TreeMap<>(volume.labels()).entrySet(), "no labels")
                                        + ". Label the volume, or make the claim again with another selector.");
                    case STORAGE_CLASS ->
                        new Subcause(
                                "StorageClass",
                                asks + classOf(request.storageClass()) + " and finds no such volume; " + volume.name()
                                        + " would fit, but has " + classOf(volume.storageClass())
                                        + ". Add a volume like the claim, or give the two the same storageClassName.");
                    case TAKEN ->
                        new Subcause(
                                "VolumeTaken",
                                asks + "a volume like " + volume.name()
                                        + (volume.released()
                                                ? ", which is still kept for the deleted claim " + volume.claim()
                                                        + ". Add a volume, or clear that one's claimRef if this claim may have its data."
                                                : ", which belongs to the claim " + volume.claim()
                                                        + ". A volume serves one claim: add another, or have the pod use that claim."));
                    case VOLUME_MODE -> null;
                });
    }

    private static String classOf(String name) {
        return name.isEmpty() ? "no class" : "the class " + name;
    }

    private static String listed(Collection<?> items, String ifNone) {
        return items.isEmpty()
                ? ifNone
                : Text.some(items.stream().map(Object::toString).toList(), 5);
    }
}
