package io.podstall.core.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.podstall.app.config.Configuration;
import io.podstall.core.detect.Catalogue;
import io.podstall.features.Modules;
import io.podstall.output.report.ExplanationReport;
import io.podstall.output.report.Terminal;
import java.util.List;
import java.util.stream.Stream;

/** Any text is explained, and nothing of it reaches the terminal as a control character. */
public final class ExplainerFuzzer {
    private static final Catalogue CATALOGUE =
            Configuration.defaults(Modules.ALL).catalogue();

    private ExplainerFuzzer() {}

    public static List<byte[]> seeds() {
        return Stream.of(ExplainerTest.DESCRIBED, ExplainerTest.LISTED, ExplainerTest.LOG)
                .map(text -> text.getBytes(UTF_8))
                .toList();
    }

    public static void fuzzerTestOneInput(byte[] text) {
        Explainer explainer = Modules.ALL.explainer(CATALOGUE);
        new String(text, UTF_8).lines().forEach(explainer);
        assertThat(ExplanationReport.render(explainer.finish(), new Terminal(80, false)))
                .doesNotContain("\033", "\r");
    }
}
