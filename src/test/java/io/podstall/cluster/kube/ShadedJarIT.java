package io.podstall.cluster.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Other tests have all of the client's models on their class path, but the jar has only those that pom.xml lists. */
class ShadedJarIT {
    @Test
    void everyModelInUseCanBeConverted() throws Exception {
        List<String> models = new ClassFileImporter()
                        .withImportOption(new ImportOption.DoNotIncludeTests())
                        .importPackages("io.podstall.cluster.kube")
                        .stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .map(dependency -> dependency.getTargetClass().getName())
                        .filter(name -> name.startsWith("io.kubernetes.client.openapi.models."))
                        .distinct()
                        .toList();
        assertThat(models).isNotEmpty();

        URL[] jar = {Path.of("target/podstall.jar").toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader())) {
            var write = loader.loadClass(Models.class.getName()).getDeclaredMethod("write", Object.class);
            write.setAccessible(true);
            for (String model : models) {
                // Gson loads the type of every field, however deep, before it writes anything.
                assertThat(write.invoke(
                                null, loader.loadClass(model).getConstructor().newInstance()))
                        .isNotNull();
            }
        }
    }
}
