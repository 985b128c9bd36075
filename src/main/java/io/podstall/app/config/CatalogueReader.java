package io.podstall.app.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.re2j.PatternSyntaxException;
import io.podstall.core.detect.Catalogue;
import io.podstall.core.detect.NodeIs;
import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.StartStage;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Cause;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads catalogue entries, the built-in ones and the user's, which have the same form. */
final class CatalogueReader {
    private static final String BUILT_IN = "catalogue.yaml";

    /** Causes become metric labels, so their number is bounded. */
    private static final int MAX_OWN_ENTRIES = 200;

    private static final List<Blame.Kind> BLAMES = List.of(Blame.Kind.NODE, Blame.Kind.IMAGE, Blame.Kind.WORKLOAD);

    private final Map<String, StartCause> causes = new HashMap<>(Map.of(Cause.UNKNOWN_LABEL, StartCause.UNKNOWN));

    private CatalogueReader() {}

    /** The user's entries come first, so they can overrule the built-in ones. */
    static Catalogue read(Section own) {
        List<Section> sections = own.listOfAtMost(MAX_OWN_ENTRIES, "entries");
        CatalogueReader reader = new CatalogueReader();
        List<Catalogue.Entry> builtIn =
                builtIn().list().stream().map(reader::entry).toList();
        List<Catalogue.Entry> entries = new ArrayList<>();
        for (Section section : sections) {
            entries.add(reader.entry(section));
            section.get("patterns").list().forEach(CatalogueReader::checkPattern);
        }
        entries.addAll(builtIn);
        return new Catalogue(entries);
    }

    private static Section builtIn() {
        try (InputStream bytes = requireNonNull(CatalogueReader.class.getResourceAsStream(BUILT_IN))) {
            return Section.parse(BUILT_IN, new String(bytes.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Catalogue.Entry entry(Section entry) {
        entry.allowing(List.of(
                "cause",
                "stage",
                "patterns",
                "generic",
                "permanent",
                "blame",
                "sameOnEveryNode",
                "advice",
                "command",
                "fromRegistry",
                "nodeIs"));
        Set<StartStage> stages = EnumSet.noneOf(StartStage.class);
        entry.get("stage").nonEmptyList().forEach(stage -> stages.add(stage.oneOf(List.of(StartStage.values()))));
        List<String> patterns =
                entry.get("patterns").nonEmptyList().stream().map(Section::text).toList();
        return new Catalogue.Entry(
                cause(entry), stages, patterns, entry.get("generic").or(false, Section::flag));
    }

    /** An entry for a cause that is already known inherits whatever it leaves out. */
    private StartCause cause(Section entry) {
        String name = entry.get("cause").text();
        if (!name.matches("[A-Z][A-Za-z0-9]{0,62}")) {
            throw entry.get("cause").expected("a CamelCase name of at most 63 letters and digits");
        }
        StartCause base = causes.get(name);
        if (base == null) {
            String advice = entry.get("advice").text();
            base = new StartCause(name, false, Blame.Kind.WORKLOAD, false, advice);
        }
        StartCause cause = new StartCause(
                name,
                entry.get("permanent").or(base.permanent(), Section::flag),
                entry.get("blame").or(base.blame(), blame -> blame.oneOf(BLAMES)),
                entry.get("sameOnEveryNode").or(base.sameOnEveryNode(), Section::flag),
                entry.get("advice").or(base.advice(), Section::text).strip(),
                entry.get("command").or(base.command(), Section::text),
                entry.get("fromRegistry").or(base.fromRegistry(), Section::flag),
                entry.get("nodeIs").or(base.nodeIs(), state -> state.oneOf(List.of(NodeIs.values()))));
        causes.putIfAbsent(name, cause);
        return cause;
    }

    private static void checkPattern(Section pattern) {
        try {
            Catalogue.compile(pattern.text());

        } catch (PatternSyntaxException e) {
            throw pattern.error("not a valid RE2 pattern: " + e.getDescription());
        }
    }
}
