package io.podstall.features.scheduling;

import io.podstall.features.volumes.Claim;
import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The classes and volumes that a claim can be compared with.
 *
 * @param hasAllClasses a class that is not here does not exist
 * @param hasAllVolumes the same for volumes
 */
record Storage(
        Collection<StorageClass> classes, boolean hasAllClasses, Collection<Volume> volumes, boolean hasAllVolumes) {
    private static final Pattern CLAIM_MISSING = Pattern.compile("persistentvolumeclaim \"([^\"]+)\" not found");
    private static final Pattern CLASS_MISSING = Pattern.compile("storageclass\\S* \"([^\"]+)\" not found");
    private static final int MAX_NAMED = 5;

    static Optional<Subcause> missingClaimIn(String schedulerMessage) {
        return CLAIM_MISSING
                .matcher(schedulerMessage)
                .results()
                .findFirst()
                .map(
                        found -> new Subcause(
                                "ClaimMissing",
                                "The pod names the claim " + found.group(1)
                                        + ", and its namespace has none of that name. Create the claim, or correct claimName."));
    }

    /** The request is null if only the claim's latest Event is known. */
    Optional<Subcause> whyUnbound(Subject claim, Claim.@Nullable Request request, Optional<Event> word) {
        String named = ("Claim " + claim.name()).strip();
        Optional<Event> failure = word.filter(event ->
                event.reason().equals("ProvisioningFailed") && !event.message().contains(StorageClass.NO_PROVISIONER));
        Optional<String> unknownClass = failure.flatMap(event ->
                        CLASS_MISSING.matcher(event.message()).results().findFirst())
                .map(found -> found.group(1));
        if (failure.isPresent() && unknownClass.isEmpty()) {
            return Optional.of(
                    new Subcause(
                            "ProvisioningFailed",
                            named
                                    + " gets no volume, because its class's provisioner fails. Its Event says why: correct the class's parameters or the claim, or give the provisioner what it lacks."));
        }
        String className = request == null ? unknownClass.orElse("") : request.storageClass();
        Optional<StorageClass> itsClass = classes.stream()
                .filter(one -> one.subject().name().equals(className))
                .findFirst();
        // Volumes that are made by hand can have a class that does not exist.
        boolean isClassMissing =
                !className.isEmpty() && itsClass.isEmpty() && (hasAllClasses || unknownClass.isPresent());
        boolean hasVolumes =
                volumes.stream().anyMatch(volume -> volume.storageClass().equals(className));
        if (isClassMissing && !hasVolumes) {
            return Optional.of(new Subcause(
                    "StorageClass",
                    named + " asks for the class " + className + ", which does not exist" + classesThereAre()
                            + ". Create it, or make the claim again with another."));
        }
        boolean isMadeByHand = className.isEmpty()
                || isClassMissing
                || itsClass.filter(one -> !one.makesVolumes()).isPresent();
        if (request == null || !(isMadeByHand || !request.volume().isEmpty())) {
            return Optional.empty();
        }
        boolean classIsEmpty = hasAllVolumes && request.volume().isEmpty() && !hasVolumes;
        return new VolumeMatch(claim, request)
                .whyNoneFits(volumes)
                .or(() -> classIsEmpty ? Optional.of(noVolumeOf(className, named)) : Optional.empty());
    }

    private Subcause noVolumeOf(String className, String named) {
        return new Subcause(
                "StorageClass",
                className.isEmpty()
                        ? named + " has no class, and there is no volume to bind it to" + classesThereAre()
                                + ". Give it a storageClassName, or make a class the default."
                        : named + " asks for the class " + className
                                + ", which makes no volumes and has none. Add a volume of that class.");
    }

    private String classesThereAre() {
        List<String> names =
                classes.stream().map(one -> one.subject().name()).sorted().toList();
        if (names.isEmpty()) {
            return hasAllClasses ? "; the cluster has no class" : "";
        }
        return "; the cluster has " + Text.some(names, MAX_NAMED);
    }
}
