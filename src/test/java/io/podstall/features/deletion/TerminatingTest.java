package io.podstall.features.deletion;

import static io.podstall.testing.Scene.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Names;
import io.podstall.testing.Manifest;
import io.podstall.testing.PodJson;
import io.podstall.testing.Scene;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminatingTest {
    private final Scene scene = new Scene();
    private final Manifest claim = Manifest.claim("shop", "data", "pv")
            .with("metadata.deletionTimestamp", at(0))
            .with("metadata.finalizers", List.of("kubernetes.io/pvc-protection"));
    private final PodJson user = PodJson.pod("web")
            .ownedBy("StatefulSet", "db")
            .volume("persistentVolumeClaim", "claimName", "data")
            .running()
            .ready(true, 0);

    private static Manifest namespace(String name, String condition, String message) {
        return new Manifest("v1", "Namespace", name)
                .with("metadata.deletionTimestamp", at(0))
                .with(
                        "status.conditions",
                        List.of(Map.of("type", "Namespace" + condition, "status", "True", "message", message)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    ApiUnavailable   | DeletionDiscoveryFailure | Discovery failed for some groups, 1 failing: a.example/v1
    ApiUnavailable   | DeletionContentFailure   | Failed to delete all resource types, 1 remaining: conversion webhook for a.example/v1 failed
    NamespaceContent | FinalizersRemaining      | Some content in the namespace has finalizers remaining: a.example/keep in 1 resource instances
    Unknown          | OfALaterVersion          | something new
    """)
    void aNamespaceSaysWhatHoldsItAndItsOwnTeamHearsOfIt(String cause, String condition, String message) {
        Manifest namespace = namespace("shop", condition, message);

        assertThat(scene.put(namespace).causesAt(599)).isEmpty();
        assertThat(scene.causesAt(600)).containsExactly(cause);
        assertThat(Evidence.lines(scene.findingsAt(600).get(0).evidence()).get(0))
                .endsWith(message);
        assertThat(scene.assessAt(600).alerts().get(0).audience().namespace()).isEqualTo("shop");
        assertThat(scene.remove(namespace).causesAt(601)).isEmpty();
    }

    @Test
    void manyThatWaitForOneApiAreTheClusters() {
        IntStream.range(0, 12).forEach(i -> scene.put(namespace("n" + i, "DeletionDiscoveryFailure", "a.example/v1")));

        assertThat(scene.blameAt(600)).containsExactly("Cluster cluster ×12");
    }

    @Test
    void aPodOnItsWayOutIsTheOnlyFindingAndLeavesTimeToCatchUp() {
        scene.put(
                namespace("shop", "ContentRemaining", "pods. has 1 resource instances"),
                claim,
                user.dueToGoAt(1800, 1800));
        assertThat(scene.causesAt(1700)).isEmpty();
        assertThat(scene.findingsAt(2000))
                .extracting(finding -> finding.kind().name())
                .containsExactly("StuckTerminating");

        assertThat(scene.remove(user).causesAt(2119)).isEmpty();
        assertThat(scene.causesAt(2120)).containsExactlyInAnyOrder("NamespaceContent", "Unknown");
    }

    @Test
    void aClaimIsBlamedOnTheWorkloadThatUsesIt() {
        assertThat(scene.put(claim, user).causesAt(599)).isEmpty();
        assertThat(scene.causesAt(600)).containsExactly("ClaimInUse");
        assertThat(scene.blameAt(600)).containsExactly("Workload shop/db ×1");
        assertThat(scene.put(user.dueToGoAt(630, 30)).causesAt(601)).isEmpty();
    }

    @Test
    void aNamespaceCanAskToBeIgnored() {
        assertThat(scene.put(namespace("shop", "ContentRemaining", "x").annotation(Names.IGNORE, "DeletionBlocked"))
                        .causesAt(600))
                .isEmpty();
    }
}
