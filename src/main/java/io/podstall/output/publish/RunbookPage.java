package io.podstall.output.publish;

import java.util.List;
import org.commonmark.ext.heading.anchor.HeadingAnchorExtension;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.DefaultUrlSanitizer;
import org.commonmark.renderer.html.HtmlRenderer;

/** A runbook as a web page. Headings get the ids that GitHub gives them, so one link works in both places. */
final class RunbookPage {
    private static final Parser PARSER = Parser.builder().build();
    private static final HtmlRenderer RENDERER = HtmlRenderer.builder()
            .extensions(List.of(HeadingAnchorExtension.create()))
            .escapeHtml(true)
            .sanitizeUrls(true)
            // The default also allows data: URLs.
            .urlSanitizer(new DefaultUrlSanitizer(List.of("http", "https", "mailto")))
            .build();

    private static final String FRAME = """
            <!doctype html>
            <html lang="en">
            <head>
              <meta charset="utf-8">
              <meta name="viewport" content="width=device-width, initial-scale=1">
              <meta name="color-scheme" content="light dark">
              <title>{name} · podstall</title>
              <link rel="icon" href="data:,">
              <link rel="stylesheet" href="../page.css">
              <link rel="stylesheet" href="../runbook.css">
              <script type="module" src="../runbook.js"></script>
            </head>
            <body>
              <header>
                <div class="bar"><a class="brand" href="../">podstall</a> <span class="muted">{name}</span></div>
                <nav id="contents" aria-label="Sections"></nav>
              </header>
              <main>{text}</main>
            </body>
            </html>
            """;

    private RunbookPage() {}

    /** The name must be of letters only, since it is not escaped. */
    static String render(String name, String markdown) {
        return FRAME.replace("{name}", name).replace("{text}", RENDERER.render(PARSER.parse(markdown)));
    }
}
