package io.podstall;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.podstall.testing.Cluster;
import io.podstall.testing.Needs;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses MAIN = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.podstall");

    private static final String[] PURE = packages("model.. core.. features..").toArray(String[]::new);

    @Test
    void importsPointDownAndNeverSidewaysOnTheFourthFloor() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("cli")
                .definedBy("io.podstall.cli..")
                .layer("app")
                .definedBy("io.podstall.app..")
                .layer("features")
                .definedBy("io.podstall.features..")
                .layer("cluster")
                .definedBy("io.podstall.cluster..")
                .layer("output")
                .definedBy("io.podstall.output..")
                .layer("core")
                .definedBy("io.podstall.core..")
                .layer("codec")
                .definedBy("io.podstall.codec..")
                .layer("model")
                .definedBy("io.podstall.model..")
                .whereLayer("app")
                .mayOnlyAccessLayers("features", "cluster", "output", "core", "codec", "model")
                .whereLayer("features")
                .mayOnlyAccessLayers("core", "codec", "model")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("core", "codec", "model")
                .whereLayer("output")
                .mayOnlyAccessLayers("core", "codec", "model")
                .whereLayer("core")
                .mayOnlyAccessLayers("codec", "model")
                .whereLayer("codec")
                .mayOnlyAccessLayers("model")
                .whereLayer("model")
                .mayNotAccessAnyLayer()
                .check(MAIN);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.podstall.(**)").should().beFreeOfCycles().check(MAIN);
    }

    @Test
    void decisionsNeedNoInputOutputOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.io..", "java.net..", "java.nio.file..", "io.vertx..", "io.kubernetes..", "org.slf4j..")
                .orShould()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(InstantSource.class, "system")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(MAIN);
    }

    @Test
    void onlyKubeTalksToTheCluster() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.podstall.cluster.kube")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.kubernetes..", "okhttp3")
                .check(MAIN);
    }

    @Test
    void aTestThatStartsAClusterSaysSoAndCanBeSkipped() {
        classes()
                .that(describe(
                        "hold a cluster",
                        (JavaClass type) -> type.getSimpleName().matches(".*(IT|Test)")
                                && type.getFields().stream()
                                        .anyMatch(field -> field.getRawType().isAssignableTo(Cluster.class))))
                .should()
                .beAnnotatedWith(Needs.class)
                .check(new ClassFileImporter()
                        .withImportOption(new ImportOption.OnlyIncludeTests())
                        .importPackages("io.podstall"));
    }

    private static Stream<String> packages(String names) {
        return Stream.of(names.split(" ")).map(name -> "io.podstall." + name);
    }
}
