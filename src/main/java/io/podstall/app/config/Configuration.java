package io.podstall.app.config;

import io.podstall.codec.FileErrors;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Texts;
import io.podstall.core.detect.Catalogue;
import io.podstall.core.engine.Engine;
import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Setting;
import io.podstall.core.explain.Explainer;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.util.BadInputException;
import io.podstall.output.publish.PublishSettings;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Everything that the configuration file can set. */
public record Configuration(Catalogue catalogue, RepairSettings repair, PublishSettings publish, ModuleSet modules) {

    private static final int MAX_CHARS = 1 << 20;
    private static final int MAX_WEBHOOKS = 16;

    public static Configuration defaults(ModuleSet modules) {
        return read(null, modules);
    }

    /** With no file, the defaults. */
    public static Configuration read(@Nullable Path file, ModuleSet modules) {
        return parse(rootOf(file), modules, CatalogueReader::read);
    }

    /** Like {@link #read}, but leaves the catalogue empty and unchecked. */
    public static Configuration withoutCatalogue(@Nullable Path file, ModuleSet modules) {
        return parse(rootOf(file), modules, entries -> new Catalogue(List.of()));
    }

    private static Section rootOf(@Nullable Path file) {
        return file == null ? Section.parse("defaults", "") : Section.parse(file.toString(), textOf(file));
    }

    private static String textOf(Path file) {
        StringWriter text = new StringWriter();
        try (InputStream bytes = Texts.bytesOf(file)) {
            if (IOUtils.copyLarge(Texts.open(bytes), text, 0, MAX_CHARS + 1L) > MAX_CHARS) {
                throw new BadInputException(file + ": a configuration file may hold at most 1 MiB");
            }
        } catch (MalformedException e) {
            throw new BadInputException(file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw FileErrors.unreadable(file, e);
        }
        // Text from a web page has no-break spaces, and joined files keep the byte order mark of each.
        return text.toString().replace('\u00a0', ' ').replace("\ufeff", "");
    }

    /** Reads the text of a file, whose name is used only in errors. */
    public static Configuration parse(String file, String text, ModuleSet modules) {
        return parse(Section.parse(file, text), modules, CatalogueReader::read);
    }

    private static Configuration parse(Section root, ModuleSet modules, Function<Section, Catalogue> catalogue) {
        SettingsReader reader = new SettingsReader(root, modules);
        ModuleSet values = new ModuleSet(modules.all(), reader.values());
        Section publish = root.get("publish");
        return new Configuration(
                catalogue.apply(root.get("detect").get("catalogue")),
                reader.repairSettings(),
                new PublishSettings(
                        publish.get("events").or(false, Section::flag),
                        publish.get("webhooks").listOfAtMost(MAX_WEBHOOKS, "receivers").stream()
                                .map(Configuration::webhook)
                                .toList(),
                        publish.get("history").or(false, Section::flag)),
                values);
    }

    public <T> T get(Setting<T> setting) {
        return modules.get(setting);
    }

    public Explainer explainer() {
        return modules.explainer(catalogue);
    }

    public Engine.Settings engine() {
        return new Engine.Settings(catalogue, repair, modules);
    }

    private static PublishSettings.Webhook webhook(Section webhook) {
        if (webhook.isSingleValue()) {
            return new PublishSettings.Webhook(url(webhook), null, null);
        }
        URI url = url(webhook.allowing(List.of("url", "secretFile", "caFile")).get("url"));
        return new PublishSettings.Webhook(url, path(webhook.get("secretFile")), path(webhook.get("caFile")));
    }

    private static @Nullable Path path(Section path) {
        try {
            return path.isPresent() ? Path.of(path.text()) : null;
        } catch (InvalidPathException e) {
            throw path.expected("the path of a file");
        }
    }

    /** The error does not quote the value, since such URLs often hold a token. */
    private static URI url(Section url) {
        try {
            URI parsed = new URI(url.text());
            if (url.text().matches("https?://.*") && parsed.getHost() != null && parsed.getUserInfo() == null) {
                return parsed;
            }
        } catch (URISyntaxException e) {
            // Reported below, with the form that is expected.
        }
        throw url.error("expected an http:// or https:// URL with no user name");
    }
}
