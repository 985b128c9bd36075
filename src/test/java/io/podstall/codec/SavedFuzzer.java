package io.podstall.codec;

import static io.podstall.testing.Scene.T0;
import static io.podstall.testing.Scene.at;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.Observer;
import io.podstall.features.Modules;
import io.podstall.model.findings.Leads;
import io.podstall.output.report.TableReport;
import io.podstall.output.report.Terminal;
import io.podstall.testing.Fledged;
import io.podstall.testing.PodJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Whatever a file holds, it is judged or refused in words. */
public final class SavedFuzzer {
    private static final Configuration DEFAULTS = Configuration.defaults(Modules.ALL);

    private SavedFuzzer() {}

    public static List<byte[]> seeds() {
        PodJson pod =
                PodJson.pod("web").waiting("ErrImagePull", "manifest unknown").dueToGoAt(0, 30);
        return Stream.of(
                        pod.json()
                                + pod.event("Failed", "Error: no users found", 1, 2)
                                        .json(),
                        "$ kubectl get pods\n```yaml\nitems:\n- &a " + pod.json() + "\n- <<: *a\nkind: PodList\n```\n",
                        Fledged.cache("a", "b", Map.of(), "c")
                                .with("status", Fledged.status("Failed", "Purge", T0, T0))
                                .json())
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }

    public static void fuzzerTestOneInput(byte[] file) {
        Engine engine = new Engine(DEFAULTS.engine(), Observer.NONE);
        try {
            new SavedObjects(Modules.ALL.decoders(), engine::apply).read(new ByteArrayInputStream(file));
        } catch (IOException cutGzip) {
            assertThat(file[0]).isEqualTo((byte) 0x1f);
        } catch (MalformedException | SavedObjects.NotObjectsException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
        engine.advanceTo(at(900));
        assertThat(TableReport.render(
                        engine.snapshot().withVerdicts(Map.of()), Leads.NONE, "", new Terminal(80, false)))
                .doesNotContain("\033");
    }
}
